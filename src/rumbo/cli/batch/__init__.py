"""The queries, the inputs and the log of `rumbo batch`."""
