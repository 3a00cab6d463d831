"""The names and shapes of a graph's edges, and what is made of them: routes on a map, and what is within reach."""
