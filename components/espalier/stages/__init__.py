"""One module for each stage. Each has a `run` from typed settings and input folders to output folders."""
