"""The great-expectations suite that split data must pass."""
