"""`rumbo solve`, with one module for each kind of search."""
