"""The game notation, read and written. docs/notation.md describes it."""
