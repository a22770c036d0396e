"""The phone page: one more source of inputs, and one more viewer of the same state."""
