"""Python's built-in functions and methods, written in plain Python and lowered along with the user's code."""
