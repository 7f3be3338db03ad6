"""Data in and out: files to checked tables, and the graph to PyTorch Geometric."""
