"""A path problem of ordinary functions, as a space for the compiled engine."""
