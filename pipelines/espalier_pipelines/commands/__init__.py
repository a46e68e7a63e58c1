"""The commands: they parse arguments and print, and leave the work to others."""
