"""Reads text files in whichever encoding an editor saved them: UTF-8, UTF-16, UTF-32 or Windows-1252."""

import codecs
import re
from pathlib import Path
from typing import BinaryIO

MAX_BYTES = 10 * 1024 * 1024
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


class NotText(ValueError):
    """The file cannot be read as text. The message gives the cause and the remedy, in one line."""


class CutShort(NotText):
    """The file ends in NUL bytes, which a power cut leaves in place of unsaved data. `text` is what precedes them."""

    def __init__(self, text: str) -> None:
        super().__init__("it ends in NUL bytes, as after a power cut; delete them, and check that nothing is missing")
        self.text = text


def read_text(path: Path) -> str:
    """The file's text, in whatever encoding it was saved. Raises NotText, or OSError if it cannot be opened."""
    with path.open("rb") as file:
        return read_stream(file)


def read_stream(file: BinaryIO) -> str:
    data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise NotText("it is over 10 MB; check that this is the right file")
    text = _decode(data)
    intact, nul, rest = text.partition("\0")
    # Half a UTF-16 character at the very end decodes as U+FFFD.
    is_binary = nul and (rest.strip("\0\r\n\t \ufffd") or re.search(r"[\x01-\x08]", intact))
    if is_binary or text.startswith("{\\rtf"):
        raise NotText("it is not plain text; save it as plain text, in UTF-8")
    if nul:
        raise CutShort(intact)
    return text


def _decode(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    # Without a mark, UTF-16 shows by a zero in every other byte.
    start = data.rstrip(b"\0")[:200]
    for zeros, others, encoding in ((start[1::2], start[::2], "utf-16-le"), (start[::2], start[1::2], "utf-16-be")):
        if zeros.count(0) > len(zeros) / 2 and 0 not in others:
            return data.decode(encoding, "replace")
    # Line by line, since a file that two editors have touched may hold both.
    return "".join(map(_decode_line, data.splitlines(keepends=True)))


def _decode_line(line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode("cp1252", "replace")
