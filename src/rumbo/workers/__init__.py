"""Runs short tasks on threads or on any executor. It knows nothing of search."""
