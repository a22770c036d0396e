"""The board with its bid track: what is known of it, where it lies, and which field the bet die is on."""
