"""Fits our own detector to the data and to a measured latency."""
