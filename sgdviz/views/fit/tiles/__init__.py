"""Fit as a tile for each run, for the models whose runs cannot share one plot."""
