"""The depth-first loop, which holds only the current path."""
