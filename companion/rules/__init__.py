"""The games themselves: bids, verdicts, rule sets, notation and odds. Pure, and standard library only."""
