"""Claims on the lesson that introduces the SVM with spam."""
