"""Scores and times bundles as devices run them."""
