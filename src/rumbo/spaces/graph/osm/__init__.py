"""OpenStreetMap's data as a graph: who may use which way, how fast, and where they may turn."""
