"""Filmed games: how they lie on disk (`files.py`), and how they are given out as ZIP files to replay."""
