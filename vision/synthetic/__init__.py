"""Draws dice and tables: for the simulator, the tests and the training of the nets."""
