"""What every kind of search shares: errors, limits, statuses and the cache."""
