"""Inputs, views, effects and the steps of a game, as plain data."""
