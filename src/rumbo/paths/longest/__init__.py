"""`longest_path`: the dearest loop-free path, in linear time wherever there is no cycle."""
