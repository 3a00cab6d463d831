"""How a graph's nodes and edges are gathered and held in memory."""
