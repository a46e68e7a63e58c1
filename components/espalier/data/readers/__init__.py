"""One module for each label format. Each turns a label file into sheets, and knows nothing of pixels."""
