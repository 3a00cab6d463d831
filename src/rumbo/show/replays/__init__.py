"""The page that replays a search in a browser."""
