"""A package, so that its one graph stops when its tests end."""
