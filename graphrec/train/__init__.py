"""Training: a snapshot goes in and a model comes out. Nothing here sees the database."""
