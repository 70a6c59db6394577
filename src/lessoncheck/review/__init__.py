"""`lessoncheck review`: a language model drafts checks, and running them decides."""
