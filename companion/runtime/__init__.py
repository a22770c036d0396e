"""The referee as a running program: its main loop, the threads round it, and their wiring."""
