"""Watching a line or a tray: frames in, counts and events out."""
