"""Attributes of items, the similarity of their values, and families of values."""
