"""The layout of each screen."""

from functools import lru_cache, singledispatch

from PIL import Image

from companion.language import catalogue
from companion.messages import screens
from companion.messages.screens import Name, Screen
from companion.rules.game import Verdict
from companion.rules.phrase import Phrase, say, say_n
from companion.screens import font
from companion.screens.canvas import HEIGHT, LAST_LINE, LINE, TOP, WIDTH, Canvas, fitted

LIST_ROWS, ROW_HEIGHT = 4, 10


@lru_cache(maxsize=8)
def draw(screen: Screen, language: str) -> Image.Image:
    canvas = Canvas(catalogue(language))
    _lay_out(screen, canvas)
    return canvas.image


@singledispatch
def _lay_out(screen: Screen, canvas: Canvas) -> None:
    raise TypeError(f"no layout for {screen}")


@_lay_out.register
def _list(screen: screens.ListScreen, canvas: Canvas) -> None:
    canvas.write(screen.title, 0, TOP - 1)
    first = max(0, min(screen.cursor - LIST_ROWS // 2, len(screen.rows) - LIST_ROWS))
    for place, row in enumerate(screen.rows[first : first + LIST_ROWS]):
        top, is_chosen = 13 + place * ROW_HEIGHT, first + place == screen.cursor
        if is_chosen:
            canvas.pen.rectangle((0, top - 2, WIDTH - 3, top + 8), 1)
        canvas.both_ends(row.label, row.value, top, ink=int(not is_chosen), margin=3)
    if len(screen.rows) > LIST_ROWS:
        start, end = (11 + 41 * row // len(screen.rows) for row in (first, first + LIST_ROWS))
        canvas.pen.line((WIDTH - 1, start, WIDTH - 1, end - 1), 1)
    canvas.rule(53)
    canvas.centre(screen.hint, LAST_LINE)


@_lay_out.register
def _initials(screen: screens.InitialsScreen, canvas: Canvas) -> None:
    canvas.both_ends(say("Seat {n}", n=screen.seat + 1), say("▲▼ letter"), TOP)
    for place, letter in enumerate(screen.letters):
        left = 19 + place * 32
        canvas.write(letter, left + (26 - font.width(letter, 4)) // 2, 18, 4)
        canvas.pen.rectangle((left, 48, left + 25, 51 if place == screen.cursor else 48), 1)
    canvas.centre(say("Face: move  Next: OK"), LAST_LINE)


@_lay_out.register
def _bid(screen: screens.BidScreen, canvas: Canvas) -> None:
    canvas.both_ends(screen.bidder, say_n("{n} die", "{n} dice", sum(player.dice for player in screen.players)), TOP)
    if screen.note:
        canvas.count_of(screen.bid.count, [screen.bid.face], 16, scale=2)
        canvas.centre(screen.note, 35)
    else:
        canvas.count_of(screen.bid.count, [screen.bid.face], 13)
    canvas.seats(screen.players, {screen.bidder.text})


@_lay_out.register
def _call(screen: screens.CallScreen, canvas: Canvas) -> None:
    canvas.both_ends(say("Which bid?"), "" if screen.found is None else say("Count {n}", n=screen.found), TOP)
    canvas.count_of(screen.bid.count, [screen.bid.face], 13)
    canvas.centre(screen.bidder, 45)
    canvas.centre(say("Next: who  Bluff: OK") if screen.may_pass else say("Bluff: OK"), LAST_LINE)


@_lay_out.register
def _resume(screen: screens.ResumeScreen, canvas: Canvas) -> None:
    canvas.centre(say("Round {n}", n=screen.round), 4, 2)
    canvas.centre(say("Next: play on"), 23)
    canvas.centre(say("Face: new game"), 33)
    canvas.seats(screen.players, ())


def _whose_bid(canvas: Canvas, bidder: Name, bid: object, aside: screens.Words) -> None:
    room = WIDTH - font.width(f": {bid}  {canvas.spell(aside)}") - 1
    canvas.both_ends(f"{fitted(canvas.spell(bidder), room)}: {bid}", aside, TOP)


@_lay_out.register
def _watch(screen: screens.WatchScreen, canvas: Canvas) -> None:
    _whose_bid(canvas, screen.bidder, screen.bid, "")
    if screen.seen is None:
        canvas.centre(say("No camera"), 15, 2)
    else:
        rest = canvas.spell(say_n("of {n} die", "of {n} dice", screen.expected))
        left = (WIDTH - font.width(str(screen.seen), 2) - 5 - font.width(rest)) // 2
        canvas.write(rest, canvas.write(str(screen.seen), left, 13, 2) + 5, 20)
        canvas.rule(30)
        canvas.pen.rectangle((0, 29, (WIDTH - 1) * min(screen.seen, screen.expected) // screen.expected, 31), 1)
    lines = canvas.wrap(
        say("{name}: {advice}", name=screen.cup, advice=screen.advice) if screen.cup else screen.advice, WIDTH, 2
    )
    for number, line in enumerate(lines):
        canvas.centre(line, 35 + number * LINE + 4 * (2 - len(lines)))
    canvas.rule(53)
    canvas.centre(screen.hint, LAST_LINE)


@_lay_out.register
def _count(screen: screens.CountScreen, canvas: Canvas) -> None:
    _whose_bid(canvas, screen.bidder, screen.bid, screen.source)
    canvas.count_of(screen.count, screen.counted_faces, 13)
    canvas.centre(say("▲▼ count  Face: bid"), 44)
    canvas.centre(say("Next: verdict"), LAST_LINE)


@_lay_out.register
def _verdict(screen: screens.VerdictScreen, canvas: Canvas) -> None:
    verdict = screen.verdict
    _whose_bid(canvas, _name(verdict, verdict.bidder), verdict.bid, say("Count {n}", n=verdict.count))
    canvas.centre(verdict.why, 11)
    dice = verdict.lost[0][1] if verdict.lost else 0
    change = f" {'−' if dice > 0 else '+'}{abs(dice)}"
    who = _name(verdict, verdict.lost[0][0] if verdict.lost else verdict.challenger)
    payer = canvas.spell(who)
    if len(verdict.lost) > 1:
        everyone = len(verdict.lost) == len({*dict(verdict.lost), *(p.name for p in verdict.players if p.dice)}) - 1
        payer = canvas.spell(say("The rest") if everyone else say("{n} pay", n=len(verdict.lost)))
    canvas.centre(fitted(payer, WIDTH - font.width(change, 2) - 2, 2, ".") + change, 20, 2)
    canvas.centre(_what_follows(canvas, verdict), 36)
    canvas.seats(verdict.players, dict(verdict.lost))


def _name(verdict: Verdict, name: str) -> Name:
    return Name(name, [player.name for player in verdict.players].index(name))


def _what_follows(canvas: Canvas, verdict: Verdict) -> str:
    """Who is out and who opens, with the names cut until both fit."""

    def sentence(room: int) -> str:
        out = [fitted(canvas.spell(_name(verdict, name)), room, ending=".") for name in verdict.eliminated]
        leader = fitted(canvas.spell(_name(verdict, verdict.winner or verdict.opener or "")), room, ending=".")
        parts: list[Phrase] = [say("{name} out", name=out[0] if len(out) == 1 else len(out))] if out else []
        parts.append(say("{name} wins", name=leader) if verdict.winner else say("{name} opens", name=leader))
        return " · ".join(map(canvas.spell, parts))

    return next((text for room in range(100, 10, -6) if font.width(text := sentence(room)) <= WIDTH), sentence(10))


@_lay_out.register
def _winner(screen: screens.WinnerScreen, canvas: Canvas) -> None:
    canvas.centre(say("★ The winner ★"), TOP)
    canvas.centre(fitted(canvas.spell(screen.winner), WIDTH, 2), 14, 4)
    canvas.centre(say("Next: rematch"), 46)
    canvas.centre(say("Face: new game"), LAST_LINE)


@_lay_out.register
def _qr(screen: screens.QrScreen, canvas: Canvas) -> None:
    import segno

    modules = segno.make_qr(screen.content, error="L").matrix
    size = max(1, (HEIGHT - 4) // len(modules))
    top = (HEIGHT - size * len(modules)) // 2
    canvas.pen.rectangle((0, 0, HEIGHT + 9, HEIGHT), 1)  # dark on light, which every phone reads
    for y, row in enumerate(modules):
        for x in (x for x, is_dark in enumerate(row) if is_dark):
            left = top + 5 + x * size
            canvas.pen.rectangle((left, top + y * size, left + size - 1, top + (y + 1) * size - 1), 0)
    for number, line in enumerate(canvas.wrap(screen.caption, 50, 5)):
        canvas.write(line, 78, 18 + number * (LINE + 1))


@_lay_out.register
def _message(screen: screens.MessageScreen, canvas: Canvas) -> None:
    canvas.pen.rectangle((0, 0, WIDTH, 10), 1)
    canvas.write(screen.title, 2, TOP, ink=0)
    for number, line in enumerate(canvas.wrap(screen.body, WIDTH, 4 if screen.hint else 5)):
        canvas.write(line, 0, 14 + number * (LINE + 1))
    if screen.hint:
        canvas.rule(53)
        canvas.centre(screen.hint, LAST_LINE)
