"""A module per file format.

Each has `read(source) -> list[Sheet]`, which gives no sheets for a file that is not of its format.
`own` is asked last, since it takes any table with usual column names.
"""
