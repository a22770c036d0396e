"""Camera, buttons, display and buzzer: real drivers and simulated ones. Private."""
