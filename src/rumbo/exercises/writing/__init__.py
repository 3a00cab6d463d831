"""Exercises as HTML, as LaTeX and as files."""
