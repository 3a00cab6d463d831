"""What every strategy's run shares: its setup, its bounds, and what it has found."""
