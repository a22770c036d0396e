"""One frame to dice. `reader.Reader` runs the stages; nothing here knows an earlier frame."""
