"""A module per file format.

Each has `read(path, named) -> list[Sheet]`, which gives no sheets for a file that is not of its
format. `named` says that the user named this file, rather than the folder that holds it.
"""
