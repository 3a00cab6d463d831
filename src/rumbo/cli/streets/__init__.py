"""What the commands on street maps share: their options, lists of places, and the files that they write."""
