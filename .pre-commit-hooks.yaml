# Lessons run in the environment that has their libraries, so these hooks build none of their own.
- id: lessoncheck
  name: lessoncheck
  description: Run the changed lessons and check their outputs, numbers and tables.
  entry: lessoncheck check --changed
  language: system
  files: (?i)\.(ipynb|md|markdown|mdx|myst|qmd|rmd|py|rst|rest|txt)$
  require_serial: true # lessoncheck uses every core itself
