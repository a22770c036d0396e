"""`bluff watch`: referees a filmed game."""

import io
import math
import sys
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from companion.commands.errors import BadInput, Unsure, print_error, printable
from companion.commands.game_files import UnsurePhoto, read_photo, text_of
from companion.commands.output import print_json, print_who_is_left
from companion.commands.players import CommandWithPlayers, players_line
from companion.commands.progress import clock, film_progress
from companion.game.record.from_notation import read_record, with_statements
from companion.game.record.game_record import Record
from companion.game.round.standing_bid import known_caller
from companion.rules.events import SeatId
from companion.rules.game import Game, Verdict
from companion.rules.notation.reading import NotationError
from companion.rules.notation.words import split_statements
from companion.rules.telling import as_json, tell
from companion.textfile import MAX_BYTES, NotText, read_stream

if TYPE_CHECKING:
    from companion.runtime.film_referee import FilmReferee, Shown
    from vision.arrays import Image

    Frames = Iterable[tuple[float, Image]]

MOST_ROUNDS = 300  # of one game; each takes a little longer than the one before


@click.command("watch", cls=CommandWithPlayers)
@click.argument("video", type=click.Path(path_type=Path))
@click.option("--players", metavar="A,B,...", help="A new game of Bluff. The first opens, and the rest follow in turn.")
@click.option("--dice", type=click.Choice(["star", "pips"]), help="With --players: star dice (default), or ordinary.")
@click.option("--annotate", type=click.Path(path_type=Path), metavar="FILM", help="Draw what was seen, into an MP4.")
@click.option("--game", "game_file", metavar="GAME", help="In place of --players: the game so far, in the notation.")
@click.option("--calls", "calls_file", metavar="FILE", help="Each round's last bid, and its time.")
@click.option("--board", "board_file", type=click.Path(path_type=Path), metavar="FILE", help="A taught board.")
@click.option("--seats", metavar="X,Y,...", help="Roughly where each player's cup stands, in pixels.")
@click.option("--by-cup", is_flag=True, help="The players show their dice one after another, in seat order.")
@click.option("--ignore", metavar="X,Y,X,Y,...", help="The marked board, in pixels. Dice on it do not count.")
@click.option("--every-frame", is_flag=True, help="Skip no frame. For the referee's own recordings.")
@click.option("--ask", is_flag=True, help="After each round, read the players' answer: yes, no or notation.")
@click.option("--json", "in_json", is_flag=True, help="Print one line of JSON for each round.")
def command(
    video: Path,
    players: str | None,
    dice: str | None,
    annotate: Path | None,
    game_file: str | None,
    calls_file: str | None,
    board_file: Path | None,
    seats: str | None,
    by_cup: bool,
    ignore: str | None,
    every_frame: bool,
    ask: bool,
    in_json: bool,
) -> None:
    """Referee a filmed game, with the code that referees at the table.

    Without --ask, a round that the camera cannot settle ends the run with status 3.

    \b
    On the board that `bluff board` prints, with the players in turn order:
      bluff watch game.mov --players Anna,Ben,Cem
    With ordinary dice, and a film of what the referee saw:
      bluff watch game.mov --players Anna,Ben,Cem --dice pips --annotate seen.mp4
    A trial or a recording, as the page has saved it:
      bluff watch bluff-trial.zip
    On a taught board:
      bluff watch table.mp4 --game start.txt --board board.json --seats 300,600,1300,600
    With the buttons:
      bluff watch table.mp4 --game start.txt --calls calls.jsonl
    where start.txt has a line such as
      players Anna Ben
    and calls.jsonl one for each round, such as
      {"at": 31.2, "until": 36.0, "bidder": "Ben", "bid": "7x4"}
    """
    from companion.commands.annotated_film import AnnotatedFilm
    from companion.commands.calls import read_calls
    from companion.commands.read import polygon
    from companion.commands.recording_zip import is_zip
    from companion.runtime.film_referee import FilmReferee, RefusedCall
    from companion.store.board_file import BadBoard, load_board
    from vision.film import Film, FilmError

    if is_zip(video):
        if any((players, dice, game_file, calls_file, board_file, seats, by_cup, ignore)):
            raise BadInput(f"{video}: a recording brings its own game; give only --annotate, --ask or --json with it")
        _replay_zip(video, annotate, ask=ask, in_json=in_json)
        return
    if ask and "-" in (game_file, calls_file):
        raise BadInput("--ask reads the answers from standard input; give --game and --calls as files")
    record, board = _first_record(game_file, players, dice), () if ignore is None else polygon(ignore)
    try:
        calls = read_calls(text_of(calls_file)) if calls_file else []
    except ValueError as error:
        raise BadInput(f"{calls_file}, {error}") from None
    try:
        taught = load_board(board_file) if board_file else None
    except BadBoard as error:
        raise BadInput(f"{board_file}: {error}") from None
    with_hands = seats is not None or any(call.places for call in calls)
    details = {"hands": with_hands, "bids": taught is not None or not calls}
    places, drawn = _places(seats, record), None

    def answer(shown: "Shown") -> Record:
        if drawn:
            drawn.show(_in_words(shown), is_question=shown.question is not None)
        return _within_limit(_show_and_ask(shown, video, ask, in_json, details), video)

    referee = FilmReferee(record, answer, places, by_cup, taught)
    try:
        with Film(video) as film, ExitStack() as stack:
            frames: Frames = _with_seats_in_view(film.frames(None if every_frame else referee.frame_rate), places)
            if annotate:
                drawn = stack.enter_context(AnnotatedFilm(annotate, video, referee))
                frames = drawn.passing(frames)
            if not (ask and sys.stdin.isatty()):  # a bar would overwrite what is being typed
                frames = stack.enter_context(film_progress(frames, film.seconds, video.name))
            referee.play(frames, calls, board)
    except FilmError as error:
        raise BadInput(f"{video}: {error}") from None
    except RefusedCall as error:
        raise BadInput(f"{calls_file}, {error}") from None
    if not in_json:
        print_who_is_left(referee.record.game)
    if referee.unused_calls:
        call = referee.unused_calls[0]
        raise BadInput(f"{calls_file}, line {call.line}: the film ends before second {call.at:g}; check both files")
    if board_file and not referee.has_found_board:
        raise BadInput(f"{board_file}: this board is nowhere in {video}; check both files, or teach the board again")
    if not referee.has_ended_a_round:
        print_error(f"{video}: no round was found: {_why_no_round(referee)}")


def _replay_zip(path: Path, annotate: Path | None, **options: bool) -> None:
    """Runs the command on each part. From the second on, each annotated film gets the part's number."""
    from companion.commands.recording_zip import unpack_parts

    with tempfile.TemporaryDirectory() as folder:
        for number, part in enumerate(unpack_parts(path, Path(folder)), 1):
            drawn = annotate.with_stem(f"{annotate.stem}-{number}") if annotate and number > 1 else annotate
            try:
                click.get_current_context().invoke(command, annotate=drawn, **part, **options)
            except click.ClickException as error:
                raise type(error)(error.message.replace(folder, str(path))) from None


def _why_no_round(referee: "FilmReferee") -> str:
    game, look = referee.record.game, "--annotate shows what was seen"
    if game.is_over:
        return "the game was over before the film began; give --game a game that goes on"
    if not referee.has_found_board:
        return (
            f"no board of {game.rules.title} was seen; print one with `bluff board` and film all of it from a fixed "
            "place, or give a taught --board, or each round's last bid with --calls"
        )
    if not game.last_bid:
        return f"the board was seen, but no bid; bid on it with a die of another colour than the players' dice ({look})"
    last = f"{game.name_of(game.last_bid.player)}'s bid of {game.bid}"
    return f"no challenge was seen after {last}; film until all cups are lifted, with every seat in view ({look})"


def _first_record(game_file: str | None, players: str | None, dice: str | None) -> Record:
    if game_file is not None and players is not None:
        raise BadInput("--players and --game both name the players; give only one of them")
    if game_file is not None and dice:
        raise BadInput(f"--dice is for --players; with --game, put this line into {game_file}: dice {dice}")
    if game_file is not None:
        return _within_limit(_read_game(game_file), game_file)
    if players is None:
        raise BadInput("the players are not named; add --players Anna,Ben,Cem in turn order, or --game GAME")
    try:
        record = read_record(f"dice {dice or 'star'}\n{players_line(players)}", partial(read_photo, Path()))
    except NotationError as error:
        raise BadInput(f"--players {players[:60]}: {error.cause}") from None
    assert record
    return record


def _within_limit(record: Record, file: str | Path) -> Record:
    if record.game.round - 1 > MOST_ROUNDS:
        raise BadInput(f"{file}: the game has over {MOST_ROUNDS} rounds; cut the film, and begin a new game there")
    return record


def _read_game(file: str) -> Record:
    try:
        record = read_record(text_of(file), partial(read_photo, Path(file).parent))
    except NotationError as error:
        raise (Unsure if isinstance(error.cause, UnsurePhoto) else BadInput)(f"{file}, {error}") from None
    if record is None:
        raise BadInput(f"{file}: it names no players; add a line such as: players Anna Ben")
    if record.call:
        raise BadInput(f"{file}: it ends in a challenge; put that round's last bid in the calls instead")
    # The calls give only each round's last bid, so the order of bids cannot be enforced.
    rules = replace(record.game.rules, chosen=record.game.rules.chosen - {"strict"})
    return replace(record, game=replace(record.game, rules=rules))


def _places(text: str | None, record: Record) -> dict[SeatId, complex]:
    if text is None:
        return {}
    players = record.setup.seats
    try:
        numbers = [float(number) for number in text.replace(",", " ").replace(";", " ").split()]
    except ValueError:
        numbers = []
    if len(numbers) != 2 * len(players) or not all(math.isfinite(n) and abs(n) < 1e7 for n in numbers):
        raise BadInput(f"--seats {text[:60]}: give X,Y for each of the {len(players)} players, in their order")
    places = {seat.id: complex(x, y) for seat, x, y in zip(players, numbers[::2], numbers[1::2], strict=True)}
    if len(set(places.values())) < len(places):
        raise BadInput(f"--seats {text[:60]}: two players have one place; give each their own")
    return places


def _with_seats_in_view(frames: "Frames", places: dict[SeatId, complex]) -> "Frames":
    for at, frame in frames:
        rows, columns = frame.shape[:2]
        if not all(0 <= place.real <= columns and 0 <= place.imag <= rows for place in places.values()):
            raise BadInput(f"--seats: a place lies outside the picture; give pixels within {columns} by {rows}")
        yield at, frame


def _show_and_ask(shown: "Shown", video: Path, ask: bool, in_json: bool, details: dict[str, bool]) -> Record:
    if in_json:
        fields = _as_json(shown)
        details = details | {"hands": details["hands"] or bool(fields.get("hands"))}  # the bidders' arms may name them
        print_json({key: value for key, value in fields.items() if details.get(key, True)})
    else:
        print(printable(_in_words(shown)))
    sys.stdout.flush()
    if shown.is_overruled:
        return shown.record
    while ask and (line := _next_answer()):
        try:
            return _answered(shown, line.strip())
        except BadInput as error:
            if not sys.stdin.isatty():
                raise
            print_error(error.message)
    if shown.question:
        remedy = "no answer came" if ask else "add --ask to answer it; the film of --annotate shows why"
        raise Unsure(f"{video}: round {shown.record.game.round} is not sure ({shown.question}); {remedy}")
    return shown.record


def _next_answer() -> str:
    if sys.stdin.isatty():
        print("yes, no, or the round in the notation: ", end="", file=sys.stderr, flush=True)
    try:
        return read_stream(io.BytesIO(sys.stdin.buffer.readline(MAX_BYTES + 1)))
    except NotText as error:
        raise BadInput(f"the answer: {error}") from None


def _answered(shown: "Shown", answer: str) -> Record:
    where = f"the answer for round {shown.before.game.round}"
    word = {"y": "yes", "n": "no"}.get(answer.lower(), answer.lower())
    if word == "no":
        return shown.unchallenged
    if word == "yes" and shown.accepted:
        return shown.accepted
    if word in ("yes", ""):
        cause = "there is no count to accept" if answer else "it is empty"
        raise BadInput(f"{where}: {cause}; give the round, as in: Ben 7x4; Cem challenge; reveal count 5")
    try:
        record = with_statements(shown.before, split_statements(answer), partial(read_photo, Path()))
    except NotationError as error:
        raise BadInput(f"{where}, statement {error.line}: {error.cause} (or answer yes or no)") from None
    if record.call:
        raise BadInput(f"{where}: it ends in a challenge; add the dice, as in: reveal count 5")
    return record


def _as_json(shown: "Shown") -> dict[str, Any]:
    game = shown.record.game
    when: dict[str, Any] = {"at": round(shown.at, 3), "sure": shown.question is None}
    when |= {"by": "calls"} if shown.by_call else {}
    if shown.question:
        assert shown.record.call
        last = game.last_bid
        who = {"bidder": game.name_of(last.player), "bid": last.bid.notation} if last else {}
        if last and (caller := known_caller(shown.record, last.player)):
            who["challenger"] = game.name_of(caller)
        seen = shown.accepted and shown.accepted.game.verdict
        count = {"count": seen.count} if seen else {}
        return {"round": game.round, **who, **count, **when, "reason": str(shown.question), "bids": _bids(game)}
    assert game.verdict
    hands = {game.verdict.name_of(player): sorted(faces) for player, faces in game.verdict.hands}
    return as_json(game.verdict) | when | {"hands": hands, "bids": _bids(game.verdict)}


def _bids(played: Game | Verdict) -> list[dict[str, str]]:
    return [{"player": played.name_of(each.player), "bid": each.bid.notation} for each in played.bids]


def _in_words(shown: "Shown") -> str:
    game, time = shown.record.game, clock(shown.at)
    if shown.question:
        seen = shown.accepted and shown.accepted.game.verdict
        on_bid = f", on {game.bid}," if game.bid else ""
        count = f" The camera's count is {seen.count}." if seen else ""
        return f"{time} Round {game.round}{on_bid} is not sure.{count} {shown.question}"
    assert game.verdict
    whose = ", as counted at the table" if shown.by_call else ""
    return f"{time} Round {game.verdict.round}{whose}: " + " ".join(map(str, tell(game.verdict)))
