"""What Python's operators do to each kind of value."""
