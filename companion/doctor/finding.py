"""What one check found."""

from dataclasses import dataclass
from enum import StrEnum


class Result(StrEnum):
    OK = "ok"
    FAULT = "FAULT"
    UNCHECKED = "unchecked"


@dataclass(frozen=True)
class Finding:
    result: Result
    text: str
    public_text: str | None = None  # for a report, where `text` may quote what a user wrote


def fine(text: str) -> Finding:
    return Finding(Result.OK, text)


def fault(cause: str, remedy: str) -> Finding:
    return Finding(Result.FAULT, f"{cause}; {remedy}")


def unchecked(why: str) -> Finding:
    return Finding(Result.UNCHECKED, why)
