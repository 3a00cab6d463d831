"""Additive pattern databases for sliding tiles. docs/heuristics.md says how they work."""
