"""Bluff Companion: a referee for Bluff, Perudo and Liar's Dice.

`companion.api` is the public Python interface. Every other module is private and may change in any release.
"""

__version__ = "0.1.0"
