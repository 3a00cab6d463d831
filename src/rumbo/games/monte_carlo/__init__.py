"""Monte Carlo tree search: its tree, its loop, and what is read from the tree afterwards."""
