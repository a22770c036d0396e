"""From pixels to millimetres on the table: the lens, the camera's place above the table, and bumps."""
