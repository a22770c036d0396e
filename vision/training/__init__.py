"""Trains the two nets on drawn dice. Needs PyTorch; nothing else in the package imports this."""
