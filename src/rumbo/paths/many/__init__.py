"""Searches with many answers: every solution, every cheapest path, every distance."""
