"""One module for each `bluff` command."""
