"""Reading the syntax trees of functions."""
