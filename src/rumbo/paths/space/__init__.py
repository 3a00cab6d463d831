"""A problem as the loops see it, whether it comes from functions, mappings or compiled code."""
