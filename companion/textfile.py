"""Text as editors really save it."""

import codecs
from pathlib import Path
from typing import BinaryIO

LARGEST = 10 * 1024 * 1024
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


class NotText(ValueError):
    """The cause and the remedy, in one line."""


def read_text(path: Path) -> str:
    with path.open("rb") as file:
        return read_stream(file)


def read_stream(file: BinaryIO) -> str:
    data = file.read(LARGEST + 1)
    if len(data) > LARGEST:
        raise NotText("it is over 10 MB; check that this is the right file")
    text = _decode(data)
    if "\0" in text or text.startswith("{\\rtf"):
        raise NotText("it is not plain text; save it as plain text, in UTF-8")
    return text


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    start = data[:200]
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
