"""Low-level routines that lowered code calls. They are read as text, and never imported."""
