"""Reads the text files that users write, in whichever encoding their editor saved them."""

import re
from pathlib import Path
from typing import BinaryIO

MAX_BYTES = 250_000  # a hundred times what a long game takes
# UTF-16 and UTF-32 are recognised by their byte order mark. Windows-1252 takes what is not valid UTF-8.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
# Control characters, the 0xFF bytes of erased flash memory, and the rich text that TextEdit saves by default.
_NOT_PLAIN_TEXT = re.compile(r"[\x00-\x08]|\xff{4}|\A\{\\rtf")


class NotText(ValueError):
    """The file cannot be read as text. The message gives the cause and the remedy, in one line."""


class CutShort(NotText):
    """The file ends in NUL bytes, which a power cut leaves in place of unsaved data. `text` is what precedes them."""

    def __init__(self, text: str) -> None:
        super().__init__("it ends in NUL bytes, as after a power cut; delete them, and check that nothing is missing")
        self.text = text


def read_text(path: Path, most_bytes: int = MAX_BYTES) -> str:
    """The file's text. Raises NotText, or OSError if it cannot be opened."""
    with path.open("rb") as file:
        return read_stream(file, most_bytes)


def read_stream(file: BinaryIO, most_bytes: int = MAX_BYTES) -> str:
    """All the text that is left in `file`. Raises NotText."""
    from charset_normalizer import from_bytes  # here, so that commands that read no text do not wait for it

    data = file.read(most_bytes + 1)
    if len(data) > most_bytes:
        raise NotText(f"it is over {most_bytes // 1000} kB; check that this is the right file")
    # The library would rate a sample by how much it looks like prose, and so misread short UTF-8 with names and signs
    # in it. Given an empty sample, it takes the first encoding that fits all the bytes.
    match = from_bytes(data, steps=1, chunk_size=0, cp_isolation=ENCODINGS, preemptive_behaviour=False).best()
    text = str(match)
    intact = text.rstrip("\0\r\n\t ")
    if match is None or _NOT_PLAIN_TEXT.search(intact):
        raise NotText("it is not plain text; save it as plain text, in UTF-8")
    if "\0" in text:
        raise CutShort(intact)
    return text
