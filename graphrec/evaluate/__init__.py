"""Figures for a model beside popularity, on rows that it has not seen."""
