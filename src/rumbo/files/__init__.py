"""Reading users' files, whatever they describe."""
