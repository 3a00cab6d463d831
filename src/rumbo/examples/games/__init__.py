"""More games. They are run by their own names, as the other examples are."""
