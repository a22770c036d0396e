"""Splits a line of the notation into words, and quotes names for it."""

import re
from dataclasses import dataclass

KEYWORDS = ("rules", "dice", "players", "seats", "reveal", "shows", "challenge", "exact", "photo", "count")

# One word, with the gap before it. Word processors curl quotes, often the wrong way round, so all kinds are accepted.
_WORD = re.compile(
    r"""[\s,;\ufeff]*+(?:
        "(?P<straight>(?:[^"]|"")*+)"
      | [“”„«»](?P<curly>(?:[^“”„«»"]|[“”"]{2})*+)[“”«»"]
      | [‘‚'](?P<single>.*?)[’‘'](?=[\s,;=\#]|$)
      | (?P<plain>=|[^\s,;=\#"“”„«»\ufeff]++)
      | (?P<end>\#|$)
    )""",
    re.VERBOSE,
)
_GAP = re.compile(r"[\s,;\ufeff]*")
LONGEST_LINE = 2000


class Unreadable(ValueError):
    """Text that is not notation. The message gives the cause and the remedy."""


@dataclass(frozen=True)
class Word:
    text: str
    end: int  # the position in the line just after the word
    quoted: bool = False

    @property
    def key(self) -> str | None:
        """The word as a keyword would be spelt. None if it is in quotes, and so can only be a name."""
        return None if self.quoted else self.text.lower()


def split(line: str) -> list[Word]:
    """The words of a line, up to its comment. Raises Unreadable."""
    words: list[Word] = []
    position = 0
    while position <= LONGEST_LINE:
        match = _WORD.match(line, position, LONGEST_LINE + 1)  # or each open quote would search all of a huge line
        if match is None and len(line) > LONGEST_LINE:
            break
        if match is None:
            raise Unreadable('A quote is not closed: end the name with ", and write "" for a quote within it')
        kind, position = str(match.lastgroup), match.end()
        if kind == "end" and position <= LONGEST_LINE:
            return words
        doubled = {"straight": '""', "curly": '[“”"]{2}'}.get(kind)
        words.append(Word(re.sub(doubled, '"', match[kind]) if doubled else match[kind], position, kind != "plain"))
    raise Unreadable(f"This line is far too long, at over {LONGEST_LINE} characters: write one statement a line")


def split_statements(line: str) -> list[str]:
    """Split a line at each `;` that is not within a quoted name."""
    statements: list[str] = []
    start = position = 0
    while (match := _WORD.match(line, position, position + LONGEST_LINE)) and match.lastgroup != "end":
        gap = _GAP.match(line, position)
        if gap and ";" in gap[0]:
            statements, start = [*statements, line[start:position]], gap.end()
        position = match.end()
    return [*statements, line[start:]]


def quoted(name: str) -> str:
    """The name as the notation writes it: in quotes, unless it is one plain word and no keyword."""
    is_plain = name.isalnum() and name.lower() not in KEYWORDS
    return name if is_plain else '"' + name.replace('"', '""') + '"'
