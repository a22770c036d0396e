"""Backup and restore. `making.py` writes the ZIP, and `restoring.py` adds one to a folder; the rest serves those two.

docs/reference/backups.md has the format, and what a restore does with each game.
"""
