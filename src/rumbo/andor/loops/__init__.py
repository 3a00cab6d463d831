"""The loops that search an AND/OR graph, and the graph that they grow."""
