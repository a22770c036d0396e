"""Camera, buttons, display and buzzer: real drivers and their simulated twins. Private."""
