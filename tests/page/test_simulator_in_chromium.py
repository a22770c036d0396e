"""`bluff simulate` as a newcomer runs it: a process of its own, and nothing but its page."""

import base64
import io
import json
import os
import signal
import subprocess
import sys

import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from companion.oled.current import draw
from companion.oled.screens.winner import WinnerScreen
from companion.oled.words import Name
from tests.rig import table_of, until
from vision.photo import encode_jpeg
from vision.synthetic.table import draw_table

pytestmark = pytest.mark.browser
expect.set_options(timeout=40_000)


@pytest.fixture
def bench(browser, tmp_path):
    options = ["--port", "0", "--no-browser", "--seed", "1", "--state", tmp_path]
    command = [sys.executable, "-m", "companion", "simulate", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            page = browser.new_page(viewport={"width": 1360, "height": 800})
            page.goto(process.stdout.readline().strip())
            expect(page.locator("#hint")).to_contain_text("Press Next")
            yield page
        finally:
            process.send_signal(signal.SIGTERM)
        assert (process.wait(30), process.stderr.read()) == (0, "")


def oled(page):
    return Image.open(
        io.BytesIO(base64.b64decode(page.locator("#oled").get_attribute("src").partition(",")[2]))
    ).tobytes()


def hint(page, text):
    expect(page.locator("#hint")).to_contain_text(text)


def peek_at_everything(page):
    faces = []
    for name in page.locator(".cup b").all_text_contents():
        page.get_by_label(f"Peek under the cup of {name}").click()
        dice = page.get_by_role("group", name=f"Dice of {name}").get_by_role("img")
        expect(dice.first).to_be_visible()
        faces += [die.get_attribute("aria-label").replace("★", "*") for die in dice.all()]
    return faces


def test_a_game_is_played_to_its_winner_on_the_dice_that_the_table_rolled(bench, bluff, tmp_path):
    assert not Axe().run(bench).response["violations"]
    bench.get_by_role("button", name="Next").click()
    rolled = []
    while "rematch" not in bench.locator("#hint").text_content():
        hint(bench, "Peek under a cup")
        rolled.append(peek_at_everything(bench))
        for key in ("ArrowUp", "ArrowUp", "f", "n", "b"):
            bench.keyboard.press(key)
        hint(bench, "Lift the cups")
        bench.get_by_role("button", name="Lift all cups").click()
        hint(bench, "Check the screen")
        if len(rolled) == 2 and (folder := os.environ.get("BLUFF_SCREENSHOTS")):
            bench.screenshot(path=f"{folder}/simulator.png")
        bench.keyboard.press("n")
        hint(bench, "Next starts the next round")
        bench.keyboard.press("n")
        expect(bench.locator("#hint")).not_to_contain_text("next round")

    notation = bluff("games", "--state", tmp_path, "export", 1).stdout
    assert [sorted(line.split()[1:]) for line in notation.splitlines() if line.startswith("reveal")] == list(
        map(sorted, rolled)
    )
    verdicts = [json.loads(line) for line in bluff("referee", "-", "--json", stdin=notation).stdout.splitlines()]
    for verdict, faces in zip(verdicts, rolled, strict=True):
        assert verdict["count"] == sum(face in (verdict["bid"][-1], "*") for face in faces)
    winner = verdicts[-1]["winner"]
    until(lambda: oled(bench) == draw(WinnerScreen(Name(winner, "ABCD".index(winner))), "en").tobytes())


def test_a_photo_takes_the_place_of_the_table(bench, bluff, tmp_path):
    (tmp_path / "bad.jpg").write_text("no picture")
    bench.get_by_label("Use a photo").set_input_files(tmp_path / "bad.jpg")
    expect(bench.get_by_role("alert")).to_contain_text("no picture that can be read")
    jpeg = encode_jpeg(draw_table(table_of("11111", "22222", "3333*", "44455", surface="wood")))
    dropped = bench.evaluate_handle(
        """(text) => {
            const dragged = new DataTransfer();
            dragged.items.add(new File([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))], "a.jpg"));
            return dragged;
        }""",
        base64.b64encode(jpeg).decode(),
    )
    bench.dispatch_event("body", "drop", {"dataTransfer": dropped})
    expect(bench.get_by_role("button", name="Back to the drawn table")).to_be_visible()
    for key in "nfb":
        bench.keyboard.press(key)
    hint(bench, "Check the screen")
    bench.keyboard.press("n")
    hint(bench, "Next starts the next round")
    assert json.loads(bluff("games", "--state", tmp_path, "show", 1, "--json").stdout)["count"] == 6


def test_a_webcam_feeds_the_camera(bench):
    with bench.expect_response("**/webcam") as sent:
        bench.get_by_role("button", name="Use a webcam").click()
    assert sent.value.status == 204
    bench.get_by_role("button", name="Back to the drawn table").click()
    expect(bench.get_by_label("Peek under the cup of A")).to_be_visible()
