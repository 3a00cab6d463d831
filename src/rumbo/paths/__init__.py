"""Searching for a path: the problem, the two loops, and the strategies made from them."""
