"""One best-first search, split among threads by the hash of its states."""
