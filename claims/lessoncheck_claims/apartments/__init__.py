"""Claims on the lesson that prices ten apartments with scikit-learn."""
