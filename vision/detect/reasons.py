"""Why a reading is not sure, and what to do about it, in English."""

from vision.reading import Problem, Reading

_PLACES = ("top left", "top", "top right", "left", "middle", "right", "bottom left", "bottom", "bottom right")
_REASONS = {
    Problem.NO_DICE: "no dice seen: lift the cups, and keep the dice in view",
    Problem.TOO_FEW: "{seen} of {expect} dice seen: lift every cup, and move the dice apart",
    Problem.TOO_MANY: "{extra} too many{near}: put lost dice out of view",
    Problem.UNCLEAR: "a die is cocked, covered or unclear{near}: lay it flat and in the open",
    Problem.CUT_OFF: "a die is cut off{near}: move it toward the middle",
    Problem.CROWDED: "the dice are crowded{near}: move the dice apart",
    Problem.TOO_DARK: "too dark: add light",
    Problem.GLARE: "glare{near}: move the lamp to one side",
    Problem.BLURRED: "blurred: hold still, and check the focus",
    Problem.TOO_SMALL: "the dice are too small: bring the camera closer",
    Problem.CLUTTER: "too many things look like dice: use a plainer surface",
    Problem.MAYBE_OUT_OF_PLAY: "a lost die or the bet die may have been counted{near}: put it out of view",
    Problem.MAYBE_ORANGE: "a die may be orange or not{near}: lay it beside a yellow one, in even light",
    Problem.MAYBE_YELLOW: "a die may be yellow or not{near}: lay it beside an orange one, in even light",
}


def reason(reading: Reading, expect: int | None) -> str | None:
    """The reading's problem and its remedy as one English line, or None if the reading is sure."""
    if reading.problem is None:
        return None
    near = ""
    if reading.where:
        shares = (reading.where[0] / reading.width, reading.where[1] / reading.height)
        column, row = (min(2, max(0, int(share * 3))) for share in shares)
        near = f", near the {_PLACES[3 * row + column]}"
    extra = len(reading.dice) - (expect or 0)
    words = _REASONS[reading.problem]
    return words.format(seen=len(reading.dice), expect=expect, extra="one" if extra == 1 else extra, near=near)
