"""Results and traces as tables of text."""
