"""What the tracker's events mean for the game. Like the rest of the game, it is pure.

`witness.py` remembers the events and answers the camera's task. It asks `showing.py` which hands have been shown to the
table, and `account.py` which of those are the roll. They run in the camera's thread, so that no face of a hand reaches
the game's state, and with it a screen or the log, before that hand has been shown.
"""
