"""Attributes and their similarity, asked of any OpenAI-compatible endpoint."""
