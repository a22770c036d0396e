"""Checks each part of a build, and names the remedy for each fault."""
