"""The loops that search a game's tree, with their tables and their ordering of moves."""
