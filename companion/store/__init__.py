"""What the referee keeps on disk: the game log and the photos of reveals. docs/history.md gives the formats."""
