"""Frames that are worth labelling: kept on the line, and exported as a new batch."""
