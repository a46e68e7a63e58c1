"""Detectors: how they are built, counted, stored and exported."""
