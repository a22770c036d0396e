"""The boards to print, as shapes. The PDF and the picture that the referee looks for are both made from them.

A board that was printed must be known for good, so nothing here may change how one looks. A new look is a new design
with the next number, beside this one.
"""
