"""From a picture of a table to the dice on it. Private: programs use `companion.api`."""
