"""A game as it is played at a table: seats, steps, undo, the round's phases, and what the camera's pictures mean.

Pure: nothing here does I/O or knows the time. Start at `transitions.py`.
"""
