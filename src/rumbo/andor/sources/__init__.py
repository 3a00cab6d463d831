"""An AND/OR problem as the loops see it: from functions, from tables or from compiled code."""
