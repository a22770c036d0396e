"""TOML text to dotted keys. Where the whole does not parse, each line that does is saved."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any

from companion.settings.model import SettingsProblem

Entries = dict[str, object]

_HEADER = re.compile(r"\[+\s*([\w.-]+)\s*\]*\s*(#.*)?|([\w-]+)\]\s*(#.*)?")
_ASSIGNMENT = re.compile(r"([\w.-]+)\s*[=:](.*)")
_QUOTES = "\"'“”„‘’‚«»`"
_LONGEST_LIST = 20  # lines


def parse(text: str) -> tuple[Entries, list[SettingsProblem]]:
    table = _toml(text)
    if table is None:
        return _salvage(text)
    entries: Entries = {}
    return entries, _add(entries, _flatten(table, ""))


def _toml(text: str) -> dict[str, Any] | None:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        return None


def _flatten(table: dict[str, Any], section: str) -> Iterator[tuple[str, object]]:
    for name, value in table.items():
        if isinstance(value, dict) and not section and name:
            yield from _flatten(value, name)
        else:
            yield _dotted(section, name), value


def _dotted(section: str, name: str) -> str:
    return (f"{section}.{name}" if section else name).lower().replace("-", "_")


def _add(entries: Entries, found: Iterator[tuple[str, object]]) -> list[SettingsProblem]:
    problems = []
    for key, value in found:
        if key in entries:
            problems.append(SettingsProblem(key[:40], "it is set twice, and the last one counts", "delete the other"))
        entries[key] = value
    return problems


def _salvage(text: str) -> tuple[Entries, list[SettingsProblem]]:
    entries: Entries = {}
    problems: list[SettingsProblem] = []
    section = ""
    for number, statement in _statements(text):
        table = _toml(statement)
        if header := _HEADER.fullmatch(statement):
            section = header[1] or header[3]
            if table is None or statement.startswith("[["):
                problems.append(SettingsProblem(f"line {number}", "the brackets are wrong", f"write [{section[:40]}]"))
        elif table is not None:
            problems += _add(entries, _flatten(table, section))
        elif assignment := _ASSIGNMENT.match(statement):
            key = _dotted(section, assignment[1])
            remedy = 'write name = value, with "straight quotes" round words'
            problems.append(SettingsProblem(key[:40], f"line {number} is not TOML", remedy))
            problems += _add(entries, _plain_word(key, assignment[2]))
        else:
            problems.append(SettingsProblem(f"line {number}", "it is not TOML", "write name = value, or start with #"))
    return entries, problems


def _plain_word(key: str, typed: str) -> Iterator[tuple[str, object]]:
    """`controller = sh1106` has one meaning, and ignoring it would leave the screen unreadable."""
    value = typed.partition("#")[0].strip().strip(_QUOTES)
    if re.fullmatch(r"[\w./-]+", value) and "hotspot" not in key:
        yield key, value


def _statements(text: str) -> Iterator[tuple[int, str]]:
    """Numbered lines, with a list that spans several kept together."""
    lines = [line.replace("\xa0", " ").strip() for line in re.split(r"\r\n|\r|\n", text)]
    start = 0
    while start < len(lines):
        end = start + 1
        if re.match(r"[\w.-]+\s*=\s*\[", lines[start]):
            ends = range(end, start + _LONGEST_LIST)
            end = next((stop for stop in ends if _toml("\n".join(lines[start:stop])) is not None), end)
        yield start + 1, "\n".join(lines[start:end])
        start = end
