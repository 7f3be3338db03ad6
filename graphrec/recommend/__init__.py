"""Lists and scores from a model, filtered and explained by the live graph."""
