"""The bench: a virtual table and the referee's devices, in a browser page."""
