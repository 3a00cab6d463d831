"""Turn costs and banned turns. A node is split into vertices, so that every search runs on a plain graph."""
