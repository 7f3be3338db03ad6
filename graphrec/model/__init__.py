"""A trained model as arrays, and its versions on disk. Nothing here imports torch."""
