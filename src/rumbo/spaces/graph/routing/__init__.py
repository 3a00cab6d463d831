"""Answers queries on a graph, one at a time or in batches."""
