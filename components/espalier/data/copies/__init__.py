"""Finds photos that show the same thing: copies, flips, turns, augmented versions and overlapping tiles."""
