"""Frames to a table: dice with an identity, a place and a history. It has no thread, no clock and no rules."""
