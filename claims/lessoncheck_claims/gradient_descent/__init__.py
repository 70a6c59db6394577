"""Claims on the lesson about losses and gradient descent."""
