"""The agenda loop, and the strategies that keep their waiting nodes on an agenda."""
