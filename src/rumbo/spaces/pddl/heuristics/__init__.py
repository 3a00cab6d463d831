"""Estimates from a simplified task: one in which nothing is deleted, or one with only a few variables."""
