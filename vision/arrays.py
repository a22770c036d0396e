"""Names for the arrays that the vision code passes round."""

from typing import Any

from numpy.typing import NDArray

# OpenCV's stubs return arrays of any number type, so these names say what is meant and mypy checks only "an array".
Image = NDArray[Any]  # rows x columns (x BGR), uint8
Floats = NDArray[Any]
Colour = tuple[float, float, float]  # blue, green, red
