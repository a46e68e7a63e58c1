"""The fleet: its controller, the signed repository of updates, and the client that operators use."""
