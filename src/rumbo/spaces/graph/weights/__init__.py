"""Graphs whose costs are tuples or may be negative. They are searched by the general loops, and not routed."""
