"""A taught board's file, which `bluff watch --board` takes too. docs/reference/taught-boards.md describes it."""

import hashlib
import json
import re
from contextlib import suppress
from itertools import combinations
from pathlib import Path

from companion.rules.bid import MAX_BID
from companion.store.folders import write_whole
from companion.textfile import NotText, read_text
from vision.board.board import RED, Board, Hsv
from vision.photo import PhotoError, encode_jpeg, load_reduced_photo

VERSION = 1
FILE_NAME = "board.json"
FEWEST_FIELDS = 6
EXAMPLE = '{"version": 1, "picture": "board.jpg", "fields": {"1": [612, 480], "1*": [668, 482], ...}}'


class BadBoard(ValueError):
    """The message gives the cause and the remedy, in one line."""


def load_board(path: Path) -> Board:
    """Reads and checks a board file and its picture. Raises `BadBoard`."""
    data = _json_of(path)
    version, name = data.get("version"), data.get("picture")
    if isinstance(version, bool) or not isinstance(version, int | float) or not version >= 1:
        raise BadBoard(f'"version" is missing or no number; a board looks like {EXAMPLE}')
    if version > VERSION:
        raise BadBoard(f"it is of version {version}, which a newer release wrote; update Bluff Companion")
    if not isinstance(name, str) or not name:
        raise BadBoard('"picture" must name the picture of the empty board, which lies beside this file')
    fields, bet_die = _fields(data.get("fields")), _colour(data.get("bet_die", list(RED)))
    try:
        picture, reduction = load_reduced_photo(path.parent / name)
    except PhotoError as error:
        raise BadBoard(f"its picture {name[:60]}: {error}") from None
    board = Board(picture, {name: place / reduction for name, place in fields.items()}, bet_die)
    check_places(board)
    return board


def save_board(folder: Path, board: Board) -> None:
    """Replaces the folder's board. A power cut leaves the old one or the new one, whole. Raises OSError."""
    jpeg = encode_jpeg(board.picture, quality=92)
    name = f"board-{hashlib.sha256(jpeg).hexdigest()[:12]}.jpg"
    fields = {name: [round(place.real, 1), round(place.imag, 1)] for name, place in board.fields.items()}
    colour = board.bet_die and [round(value, 3) for value in board.bet_die]
    text = json.dumps({"version": VERSION, "picture": name, "fields": fields, "bet_die": colour})
    write_whole(folder / name, jpeg)
    write_whole(folder / FILE_NAME, text.encode() + b"\n")
    _delete_pictures(folder, but=name)


def forget_board(folder: Path) -> None:
    """Deletes the folder's board and its picture. Raises OSError."""
    (folder / FILE_NAME).unlink(missing_ok=True)
    _delete_pictures(folder)


def check_places(board: Board) -> None:
    """Raises `BadBoard` for a field outside the picture, or for two in one place."""
    rows, columns = board.picture.shape[:2]
    for name, place in board.fields.items():
        if not (0 <= place.real < columns and 0 <= place.imag < rows):
            raise BadBoard(f"field {name} lies outside the picture; give pixels within {columns} by {rows}")
    for (name, place), (other, other_place) in combinations(board.fields.items(), 2):
        if abs(place - other_place) <= max(board.pitch / 3, 2):
            raise BadBoard(f"fields {name} and {other} lie in one place; give each its own centre")


def _delete_pictures(folder: Path, but: str = "") -> None:
    for old in folder.glob("board-*.jpg"):
        if old.name != but and re.fullmatch(r"board-[0-9a-f]{12}\.jpg", old.name):
            with suppress(OSError):  # a leftover picture does no harm
                old.unlink()


def _json_of(path: Path) -> dict[str, object]:
    try:
        data = json.loads(read_text(path), object_pairs_hook=_without_doubles)
    except FileNotFoundError:
        raise BadBoard("there is no such file; check the name") from None
    except OSError as error:
        raise BadBoard(f"it cannot be read ({error.strerror}); name the board's JSON file") from None
    except NotText as error:
        raise BadBoard(str(error)) from None
    except BadBoard:
        raise
    except json.JSONDecodeError as error:
        raise BadBoard(f"line {error.lineno}: it is broken or cut off; mend the JSON, or teach the board") from None
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict):
        raise BadBoard(f"it is no board; one looks like {EXAMPLE}")
    return data


def _without_doubles(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """A JSON object as a dict, with ★ in its keys read as *. Refuses a key that is given twice."""
    found: dict[str, object] = {}
    for key, value in pairs:
        name = key.strip().replace("★", "*")
        if name in found:
            raise BadBoard(f'"{name[:20]}" is given twice; keep one')
        found[name] = value
    return found


def _fields(given: object) -> dict[str, complex]:
    if not isinstance(given, dict) or not given:
        raise BadBoard(f'"fields" must give the centre of each field, as in {EXAMPLE}')
    fields = {}
    for name, place in given.items():
        if not re.fullmatch(r"[1-9][0-9]?\*?", name):
            raise BadBoard(f'"{name[:20]}" is no field; name them 1 to {MAX_BID}, with * after a star field')
        if not _are_numbers(place, 2):
            raise BadBoard(f"field {name} has no centre; give it as [x, y], in pixels of the picture")
        fields[name] = complex(*place)
    numbers = max((int(name) for name in fields if "*" not in name), default=0)
    stars = max((int(name[:-1]) for name in fields if "*" in name), default=0)
    # A track with star fields has one for every second number.
    numbers = max(numbers, 2 * stars - 1, FEWEST_FIELDS)
    stars = stars and max(stars, (numbers - _stars_follow_even_numbers(fields)) // 2)
    wanted = [*map(str, range(1, numbers + 1)), *(f"{count}*" for count in range(1, stars + 1))]
    if missing := [name for name in wanted if name not in fields]:
        more = f" and {len(missing) - 5} more" if len(missing) > 5 else ""
        raise BadBoard(f"fields are missing: {', '.join(missing[:5])}{more}; add them, or teach the board again")
    return fields


def _stars_follow_even_numbers(fields: dict[str, complex]) -> bool:
    """True for Perudo's order, 1 2 1* 3, in which a track may end before its last number's star field."""
    if not {"1", "1*", "3"} <= fields.keys():
        return False
    return abs(fields["1*"] - fields["3"]) < abs(fields["1*"] - fields["1"])


def _colour(given: object) -> Hsv | None:
    if given is None:
        return None
    if isinstance(given, list) and _are_numbers(given, 3):
        hue, saturation, value = given
        if 0 <= hue <= 360 and 0 <= saturation <= 1 and 0 <= value <= 1:
            return hue, saturation, value
    raise BadBoard('"bet_die" must be [hue to 360, saturation to 1, value to 1]; leave it out for a red die')


def _are_numbers(given: object, count: int) -> bool:
    def is_number(value: object) -> bool:
        return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e7

    return isinstance(given, list) and len(given) == count and all(map(is_number, given))
