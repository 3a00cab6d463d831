"""What the lowering knows about values: their kinds, and how Python data lies in memory."""
