"""Reading a table over time: when to look, what a second frame confirms, and which dice are out of play."""
