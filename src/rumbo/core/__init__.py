"""What every kind of search shares: errors, limits, the driver, and the two engines' common ground."""
