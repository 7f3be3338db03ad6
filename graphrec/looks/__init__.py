"""Whole looks: composed, varied and judged by the model and by what stylists know."""
