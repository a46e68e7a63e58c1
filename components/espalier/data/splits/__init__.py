"""Groups the photos that belong together, and deals the groups to train, val and test."""
