"""Results and traces as pictures: trees, graphs, maps, tours and strips of states."""
