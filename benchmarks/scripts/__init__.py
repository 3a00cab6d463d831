"""Whole scripts, timed on the clock: Rumbo with no options against a loop written by hand."""
