"""A grid as the loops see it, and the searches that are particular to grids."""
