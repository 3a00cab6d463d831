"""One depth-first search, split among workers."""
