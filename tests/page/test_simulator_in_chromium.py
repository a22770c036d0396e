"""`bluff simulate` as a newcomer runs it: a process of its own, and nothing but its page."""

import base64
import io
import json
import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from companion.game.actions import SetDice
from companion.oled.current import draw
from companion.simulator.boards import BoardChoice, bare_table
from companion.simulator.layout import EMPTY
from tests.rig import table_of, until
from tests.table import Table
from vision.photo import encode_jpeg
from vision.synthetic.table import draw_table

pytestmark = pytest.mark.browser
expect.set_options(timeout=40_000)


DESKTOP, PHONE = {"width": 1360, "height": 800}, {"width": 390, "height": 664}


@contextmanager
def running(browser, folder, viewport=DESKTOP):
    options = ["--port", "0", "--no-browser", "--seed", "1", "--state", folder]
    command = [sys.executable, "-m", "companion", "simulate", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            page, errors = browser.new_page(viewport=viewport, has_touch=True), []
            page.on("pageerror", lambda error: errors.append(error))
            page.goto(process.stdout.readline().strip())
            reach(page, "setup|resume")
            yield page
            page.close()
        finally:
            process.send_signal(signal.SIGTERM)
        assert (process.wait(30), process.stderr.read(), errors) == (0, "", [])


@pytest.fixture
def bench(browser, tmp_path):
    with running(browser, tmp_path) as page:
        yield page


def oled(page):
    return Image.open(
        io.BytesIO(base64.b64decode(page.locator("#oled").get_attribute("src").partition(",")[2]))
    ).tobytes()


def reach(page, situations):
    """Waits for one of these keys of `hints.HINTS`, and gives it."""
    expect(page.locator("body")).to_have_attribute("data-situation", re.compile(f"^({situations})$"))
    return page.locator("body").get_attribute("data-situation")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def go_on(page):
    """Presses Next, though not so soon after a new screen that it could be taken for a double press."""
    page.wait_for_timeout(700)
    press(page, "n")


def start(page):
    page.get_by_role("button", name="Next").click()
    reach(page, "bidding")


def reach_verdict(page):
    if reach(page, "counted|verdict|last-verdict") == "counted":
        go_on(page)
    return reach(page, "verdict|last-verdict")


def peeked(page, name):
    dice = page.get_by_role("group", name=f"Dice of {name}").get_by_role("img")
    expect(dice.first).to_be_visible()
    return [die.get_attribute("aria-label").replace("★", "*") for die in dice.all()]


def peek_at_everything(page):
    faces = []
    for name in page.locator("#seats b").all_text_contents():
        page.get_by_label(f"Peek under the cup of {name}").click()
        faces += peeked(page, name)
    return faces


def lift_all(page):
    page.get_by_role("button", name="Lift all cups").click()
    expect(page.get_by_label("Cover the dice of")).to_have_count(page.locator("#seats li").count())


def centre(locator):
    box = locator.bounding_box()
    return complex(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def printed_field(name):
    return bare_table(BoardChoice.PRINTED, "bluff").field_place(name)


def drag_red_die(page, place):
    """`place` is in pixels of the camera's picture."""
    box, here = page.locator("#picture").bounding_box(), centre(page.get_by_role("button", name="Red die"))
    there = complex(box["x"], box["y"]) + place * box["width"] / EMPTY.width
    page.mouse.move(here.real, here.imag)
    page.mouse.down()
    page.mouse.move(there.real, there.imag, steps=2)
    page.mouse.up()


def drop_photo(page, *hands):
    dropped = page.evaluate_handle(
        """(text) => {
            const dragged = new DataTransfer();
            dragged.items.add(new File([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))], "a.jpg"));
            return dragged;
        }""",
        base64.b64encode(encode_jpeg(draw_table(table_of(*hands, surface="wood")))).decode(),
    )
    page.dispatch_event("body", "drop", {"dataTransfer": dropped})


def inspect(page, name):
    """axe-core finds nothing, and nothing sticks out. BLUFF_SCREENSHOTS=DIR keeps a picture."""
    assert not Axe().run(page).response["violations"]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    if folder := os.environ.get("BLUFF_SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{name}.png")


def test_a_game_is_played_to_its_winner_on_the_dice_that_the_table_rolled(bench, bluff, tmp_path):
    start(bench)
    rolled = []
    while reach(bench, "bidding|won") == "bidding":
        rolled.append(peek_at_everything(bench))
        press(bench, "ArrowUp", "ArrowUp", "f", "n", "b")
        reach(bench, "watching")
        lift_all(bench)
        reach_verdict(bench)
        if len(rolled) == 2:
            inspect(bench, "simulator")
        go_on(bench)

    notation = bluff("games", "--state", tmp_path, "export", 1).stdout
    assert [sorted(line.split()[1:]) for line in notation.splitlines() if line.startswith("reveal")] == list(
        map(sorted, rolled)
    )
    verdicts = [json.loads(line) for line in bluff("referee", "-", "--json", stdin=notation).stdout.splitlines()]
    for verdict, faces in zip(verdicts, rolled, strict=True):
        assert verdict["count"] == sum(face in (verdict["bid"][-1], "*") for face in faces)
    losers = [seat for seat, name in enumerate("ABCD", 1) if name != verdicts[-1]["winner"]]
    won = Table("A B C D").do(*(SetDice(((seat, 0),)) for seat in losers))
    until(lambda: oled(bench) == draw(won.screen, "en").tobytes())


def test_an_open_peek_follows_a_shown_die_and_closes_with_its_roll(bench):
    expect(bench.locator("#how-to-show")).to_contain_text("switch on “Show and reroll”")
    press(bench, *["ArrowDown"] * 9, "f", *["ArrowUp"] * 9)
    expect(bench.locator("#how-to-show")).to_contain_text("peek under its cup and choose it")
    start(bench)
    bench.get_by_label("Peek under the cup of A").click()
    first = peeked(bench, "A")[0].replace("*", "★")
    inspect(bench, "simulator-peek")
    bench.get_by_label("and reroll the rest").first.click()
    expect(bench.get_by_label(f"Die of A: {first}")).to_be_visible()
    rest = peeked(bench, "A")
    bench.get_by_label("Lift: A").click()
    expect(bench.get_by_label(re.compile("^Die of A"))).to_have_count(5)
    lying = [die.get_attribute("aria-label")[-1] for die in bench.get_by_label(re.compile("^Die of A")).all()]
    assert sorted(lying) == sorted([first, *(face.replace("*", "★") for face in rest)])
    bench.get_by_label("Cover the dice of A").click()
    bench.get_by_label("Peek under the cup of A").click()
    assert peeked(bench, "A") == rest
    press(bench, "r")
    expect(bench.get_by_role("group", name="Dice of A")).to_be_hidden()


def test_dice_are_moved_by_mouse_touch_and_keyboard_and_lie_there_after_a_restart(browser, tmp_path):
    with running(browser, tmp_path) as page:
        start(page)
        page.get_by_role("button", name="Bump the camera").click()
        lift_all(page)
        corner, paid = (
            complex(*list(page.locator("#picture").bounding_box().values())[:2]),
            page.get_by_label("Paid die"),
        )
        here, there = centre(page.get_by_label("Die of A").first), corner + 400 + 60j
        page.mouse.move(here.real, here.imag)
        page.mouse.down()
        page.mouse.move(there.real, there.imag, steps=3)
        page.mouse.up()
        assert abs(centre(paid) - there) < 2

        finger, further = page.context.new_cdp_session(page), corner + 400 + 480j
        for kind, places in (("Start", [there]), ("Move", [there + 50j]), ("Move", [further]), ("End", [])):
            points = [{"x": place.real, "y": place.imag} for place in places]
            finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        until(lambda: paid.get_attribute("aria-pressed") == "false" and abs(centre(paid) - further) < 2)

        before = oled(page)
        paid.focus()
        press(page, "Enter", "ArrowUp", "ArrowUp", "Enter")
        until(lambda: paid.get_attribute("aria-pressed") == "false" and centre(paid).imag < further.imag - 30)
        assert oled(page) == before
        inspect(page, "simulator-paid")
        seen = page.locator("#dice").aria_snapshot(), centre(paid)
    with running(browser, tmp_path) as page:
        assert (page.locator("#dice").aria_snapshot(), centre(page.get_by_label("Paid die"))) == seen


def test_the_red_die_is_moved_and_turned_by_mouse_touch_and_keyboard(bench):
    def lies(words):
        expect(bench.get_by_role("button", name=f"Red die: {words}", exact=True, pressed=False)).to_be_visible()

    start(bench)
    lies("1, off the track")
    drag_red_die(bench, printed_field("4"))
    inspect(bench, "simulator-faces")
    bench.get_by_label("Put it down as 3").click()
    lies("3, on field 4")

    bench.get_by_role("button", name="Red die").tap()
    bench.get_by_label("Put it down as ★").tap()
    lies("★, on field 4")

    press(bench, "d", "+", "+", "2", "Enter")
    lies("2, on field 5")
    press(bench, "Enter", "ArrowRight", "5", "Escape")
    lies("2, on field 5")
    press(bench, "Enter", "ArrowDown", "ArrowDown", "6", "Enter")
    lies("★, beside field 5")

    bench.get_by_role("button", name="Clear the board").click()
    lies("★, off the track")
    bench.get_by_role("combobox", name="Board").select_option("None")
    expect(bench.get_by_role("button", name="Red die")).to_have_count(0)


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_eight_seats_leave_every_die_in_sight_beside_the_oled(browser, tmp_path, viewport):
    with running(browser, tmp_path, viewport) as page:
        press(page, "ArrowDown", *"ffff", "ArrowUp")
        expect(page.locator("#seats li")).to_have_count(8)
        start(page)
        lift_all(page)
        page.get_by_label("Cover the dice of A").click()
        page.get_by_label("Peek under the cup of A").click()
        expect(page.locator(".handle")).to_have_count(36)
        is_uncovered = """(handle) => {
            const { x, y, width, height } = handle.getBoundingClientRect();
            return document.elementsFromPoint(x + width / 2, y + height / 2).find((each) => !each.closest("#dice")).id;
        }"""
        assert {handle.evaluate(is_uncovered) for handle in page.locator(".handle").all()} == {"picture"}
        for part in ("#oled", "#picture", "#peek", "#lift", "[data-button=bluff]"):
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
        inspect(page, f"simulator-eight-{viewport['width']}")


def test_a_photo_is_read_at_once_and_a_second_replaces_its_count(bench, bluff, tmp_path):
    def counts():
        return re.findall(r'"count": (\d+)', bluff("games", "--state", tmp_path, "show", 1, "--json").stdout)

    (tmp_path / "bad.jpg").write_text("no picture")
    bench.get_by_label("Use a photo").set_input_files(tmp_path / "bad.jpg")
    expect(bench.get_by_role("alert")).to_contain_text("no picture that can be read")
    drop_photo(bench, "", "")
    expect(bench.locator("#reading")).to_contain_text("0 dice, not sure.")
    drop_photo(bench, "12", "*")
    expect(bench.locator("#reading")).to_contain_text("3 dice, sure.")
    assert [die.get_attribute("aria-label") for die in bench.locator("#reading svg").all()] == ["★", "1", "2"]
    start(bench)
    expect(bench.locator("#reading")).to_contain_text("The game has 20 dice in play")
    inspect(bench, "simulator-photo")
    drop_photo(bench, "11111", "22222", "3333*", "44455")
    expect(bench.locator("#reading")).to_contain_text("20 dice, sure.")
    go_on(bench)
    press(bench, "f", "b")
    reach_verdict(bench)
    assert counts() == ["6"]
    drop_photo(bench, "11111", "22222", "3****", "44455")
    until(lambda: counts() != ["6"])
    reach_verdict(bench)
    assert counts() == ["9"]


def test_a_webcam_feeds_the_camera(bench):
    with bench.expect_response("**/webcam") as sent:
        bench.get_by_role("button", name="Use a webcam").click()
    assert sent.value.status == 204
    bench.get_by_role("button", name="Back to the drawn table").click()
    expect(bench.get_by_label("Peek under the cup of A")).to_be_visible()
