"""TOML text to dotted keys. If the file as a whole is not TOML, it is read line by line."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from companion.settings.model import SettingsProblem
from companion.settings.privacy import privacy_keys_meant

Entry = tuple[str, object]  # a dotted key, and its value as typed

_HEADER = re.compile(r"\[+\s*([\w.-]+)\s*\]*\s*(#.*)?|([\w-]+)\]\s*(#.*)?")
_ASSIGNMENT = re.compile(r"([\w.-]+)\s*[=:](.*)")
_QUOTES = "\"'“”„‘’‚«»`"
_LONGEST_LIST = 20  # lines


def parse(text: str) -> tuple[list[Entry], list[SettingsProblem]]:
    """The entries in the file's order, repeated keys included, and a problem for each line that is not TOML."""
    table = _toml(text)
    return _parse_by_line(text) if table is None else (list(_flatten(table, "")), [])


def _toml(text: str) -> dict[str, Any] | None:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        return None


def _flatten(table: dict[str, Any], section: str) -> Iterator[Entry]:
    for name, value in table.items():
        if isinstance(value, dict) and not section and name:
            yield from _flatten(value, name)
        else:
            yield _dotted(section, name), value


def _dotted(section: str, name: str) -> str:
    return (f"{section}.{name}" if section else name).lower().replace("-", "_")


def _parse_by_line(text: str) -> tuple[list[Entry], list[SettingsProblem]]:
    entries: list[Entry] = []
    problems = []
    section = ""
    for number, statement in _statements(text):
        table = _toml(statement)
        if header := _HEADER.fullmatch(statement):
            section = header[1] or header[3]
            if table is None or statement.startswith("[["):
                problems.append(SettingsProblem(f"line {number}", "the brackets are wrong", f"write [{section[:40]}]"))
        elif table is not None:
            entries += _flatten(table, section)
        elif assignment := _ASSIGNMENT.match(statement):
            key, word = _dotted(section, assignment[1]), _unquoted_word(assignment[2])
            remedy = 'write name = value, with "straight quotes" round words'
            problem = SettingsProblem(key[:40], f"line {number} is not TOML", remedy)
            if word and "hotspot" not in key:  # a password must be exact, so it is not guessed
                entries.append((key, word))
                problems.append(problem)
            else:
                problems.append(replace(problem, keys_in_doubt=_privacy_keys_in(statement, section)))
        else:
            problem = SettingsProblem(f"line {number}", "it is not TOML", "write name = value, or start with #")
            problems.append(replace(problem, keys_in_doubt=_privacy_keys_in(statement, section)))
    return entries, problems


def _unquoted_word(typed: str) -> str | None:
    """The value, if it is a single word that only lacks straight quotes, as in `controller = sh1106`."""
    word = typed.partition("#")[0].strip().strip(_QUOTES)
    return word if re.fullmatch(r"[\w./-]+", word) else None


def _privacy_keys_in(line: str, section: str) -> frozenset[str]:
    """The privacy keys that a line which is not TOML was evidently meant to set."""
    line = line[:200].partition("#")[0]
    if line.startswith((";", "//")):  # a comment, as other formats write it
        return frozenset()
    first, *after_signs = (part.strip() for part in re.split("[=:]", line))
    if after_signs:  # such as `keep photos = no` or `page = {enabled = no}`
        names = [first, *(f"{first}.{part.split()[-1]}" for part in after_signs[:-1] if part)]
        value = after_signs[-1]
    else:  # such as `keep false` or `photos keep false`
        words = first.split() or [""]
        names, value = [words[0], " ".join(words[:-1])], words[-1]
    return frozenset().union(*(privacy_keys_meant(_dotted(section, name), value.strip(_QUOTES)) for name in names))


def _statements(text: str) -> Iterator[tuple[int, str]]:
    """Each line with its number. A list that spans several lines comes as one statement."""
    lines = [line.replace("\xa0", " ").strip() for line in re.split(r"\r\n|\r|\n", text)]
    start = 0
    while start < len(lines):
        end = start + 1
        if re.match(r"[\w.-]+\s*=\s*\[", lines[start]):
            ends = range(end, start + _LONGEST_LIST)
            end = next((stop for stop in ends if _toml("\n".join(lines[start:stop])) is not None), end)
        yield start + 1, "\n".join(lines[start:end])
        start = end
