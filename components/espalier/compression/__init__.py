"""Distillation and pruning: terms for the training loop, and cutting channels."""
