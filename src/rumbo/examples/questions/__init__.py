"""One example for each of the questions in docs/questions.md."""
