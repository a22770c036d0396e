import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from companion.commands.referee import command
from tests.support.threaded_referee import table_of
from vision.photo import encode_jpeg
from vision.synthetic.table import draw_table

GAME = 'players "Anna Lena" Dörte=2\n"Anna Lena" 3x4\nDörte challenge\nreveal 1 4 4 * 3 4 5\n'
VERDICT = {"round": 1, "bidder": "Anna Lena", "bid": "3x4", "challenger": "Dörte", "count": 4, "lost": {"Dörte": 1}}
VERDICT |= {"dice": {"Anna Lena": 5, "Dörte": 1}, "next": "Anna Lena", "winner": None}


@pytest.mark.parametrize("name", ["bluff", "bluff-reroll", "perudo", "liars-dice", "real-photos"])
def test_the_shared_games(bluff, shared, name):
    done = bluff("referee", shared / "games" / f"{name}.txt", "--json")
    assert (done.stderr, done.stdout) == ("", (shared / "games" / f"{name}.jsonl").read_text("utf-8"))


@pytest.mark.parametrize(
    "saved",
    [
        *(GAME.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        GAME.replace("\n", "\r\n").encode(),
        GAME.replace("\n", "\r").encode(),
        GAME.replace(" 3x4", "\t3 X 4 # a comment").encode(),
        GAME.replace("3x4", "3×4").replace("*", "★").encode(),
        GAME.replace('"Anna Lena"', "“Anna Lena”").encode("cp1252"),
        GAME.replace('"Anna Lena"', "„Anna Lena“").encode(),
        GAME.replace('"Anna Lena"', "‘Anna Lena’").encode(),
        GAME.replace('" Dörte=2', '", Dörte = 2').replace("1 4 4 *", "1,4, 4 ,*").encode(),
        GAME.replace("Dörte challenge", "DO\u0308RTE\xa0Challenge").replace("reveal", "REVEAL").encode(),
        ("\n\n# Friday\n" + GAME.rstrip()).encode(),
    ],
)
def test_a_game_as_people_save_it(saved):
    assert json.loads(CliRunner().invoke(command, ["-", "--json"], input=saved).output) == VERDICT


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("Dorte 4x4", "did you mean Dörte?"),
        ("revael 1 2", "did you mean reveal?"),
        ("Dörte 4x", "write one such as 3x4"),
        ("Dörte passes", "a bid such as 3x4"),
        ('"Anna Lena 4x4', "quote is not closed"),
        ("rules perudo", "state them once"),
        ("Dörte " + "9" * 5000 + "x4", "far too long"),
        ("seats Dörte=two Cem", "no number of dice"),
        ("seats Dörte dörte", "Two players are called"),
        ("seats Dörte count", "is a keyword"),
        ("reveal photo none.jpg", "Nobody has challenged"),
    ],
)
def test_a_bad_line_is_named_after_the_rounds_before_it(bluff, tmp_path, line, words):
    (tmp_path / "game.txt").write_text(GAME + line, "utf-8")
    done = bluff("referee", tmp_path / "game.txt", "--json")
    assert (done.returncode, json.loads(done.stdout)) == (2, VERDICT)
    assert done.stderr.count("\n") == 1 and "game.txt, line 5: " in done.stderr and words in done.stderr


@pytest.mark.parametrize(
    ("content", "words"),
    [(b"#" * 1_000_001, "over 1000 kB"), (b"PK\3\4\0\0\0\0", "not plain text"), (None, "No such file")],
    ids=["huge", "zip", "missing"],
)
def test_what_is_no_game_file(bluff, tmp_path, content, words):
    if content:
        (tmp_path / "game.txt").write_bytes(content)
    done = bluff("referee", tmp_path / "game.txt")
    assert done.returncode == 2 and words in done.stderr and done.stderr.count("\n") == 1


def test_it_tells_the_game_in_words(bluff):
    assert bluff("referee", "-", stdin=GAME).stdout.splitlines() == [
        "Round 1: Anna Lena bids 3×4, and Dörte challenges. 4 dice count. 1 more than bid. "
        "Dörte loses 1 die. Anna Lena opens.",
        "Dice left: Anna Lena 5, Dörte 1. Anna Lena opens.",
    ]


@pytest.mark.parametrize(("hand", "status"), [("45", 0), ("4", 3)])
def test_a_reveal_by_photo(bluff, tmp_path, hand, status):
    (tmp_path / "round 1.jpg").write_bytes(encode_jpeg(draw_table(table_of("144*3", hand))))
    (tmp_path / "game.txt").write_text(GAME.partition("reveal")[0] + "reveal photo round 1.jpg # ours", "utf-8")
    done = bluff("referee", tmp_path / "game.txt", "--json")
    assert done.returncode == status
    assert "6 of 7 dice" in done.stderr if status else json.loads(done.stdout) == VERDICT


def test_typed_dice_never_load_opencv():
    command = [sys.executable, "-X", "importtime", "-m", "companion", "referee", "-"]
    imports = subprocess.run(command, input=GAME.encode(), capture_output=True, check=True).stderr.decode()
    assert "notation" in imports and "cv2" not in imports and "numpy" not in imports
