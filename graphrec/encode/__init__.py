"""Frozen features: photos and texts become vectors once, and are cached by content."""
