"""The published detectors, each as changes to the stock network that it starts from."""
