"""Draws a `Screen` as 128×64 pixels."""
