"""From a point on the map to a node: distances, an index of the nodes, and which of them are well connected."""
