from dataclasses import replace

import pytest

from companion.game.reports import DiceResting, RestingDie
from companion.store.board_file import FILE_NAME, load_board
from tests.support.lessons import RED, ring
from tests.support.page.phone import Phone
from tests.support.threaded_referee import until
from vision.synthetic.table import IVORY, Table, TableDie, draw_table

pytestmark = pytest.mark.browser
TABLE = Table(board=True, width=1200, height=900, die_size=30, board_turn=0.4, board_slant=0.05)
ON_SCREEN = """(svg, [x, y]) => {
  svg.scrollIntoView({ block: "center" });
  const at = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM());
  return [at.x, at.y];
}"""


def touch(phone, picture, place, slip=0j):
    """A thumb aims at a place of the camera's picture, and misses it by `slip` pixels of the screen."""
    svg = phone.caught_up().page.get_by_role("application", name=picture).locator("svg")
    x, y = svg.evaluate(ON_SCREEN, [place.real, place.imag])
    phone.page.touchscreen.tap(x + slip.real, y + slip.imag)


def test_a_thumb_and_a_keyboard_teach_a_board_on_a_small_phone(browser, rig):
    table = rig(page=True, picture=draw_table(TABLE))
    phone = (
        Phone(browser, table, size=(320, 568), is_host=True)
        .tap("Table")
        .do("Teach the board")
        .sees("phones can see the table")
    )
    phone.tap("Take the picture").sees("Tap field 1.")
    for name, slip in (("1", 6 + 3j), ("7", -4 + 5j), ("11", -6j), ("17", -5 - 4j)):
        touch(phone, "The board", TABLE.field_place(name), slip)
        touch(phone, "Close-up", TABLE.field_place(name), slip)
    phone.page.reload()  # the marks outlast it
    phone.inspect("teach-marks").tap("Fill in the fields").sees("Put the bet die on any field")

    def fields():
        return table.view.teaching.lesson.fields

    assert max(abs(place - TABLE.field_place(name)) for name, place in fields().items()) < 0.3 * 1.25 * TABLE.die_size

    # A corner is given a wrong name and its own again, and is then moved by keyboard.
    touch(phone, "The board", TABLE.field_place("7"))
    corner = fields()["7"]
    for name in ("8", "7"):
        phone.page.get_by_label("This is field").select_option(name)
        phone.sees(f"Tap the middle of field {name},")
        assert fields()[name] == corner
    for key in ("ArrowRight", "Enter"):
        phone.page.get_by_role("application", name="Close-up").press(key)
    until(lambda: fields()["7"] == corner + 2)

    table.camera.show(draw_table(replace(TABLE, dice=(TableDie("4", TABLE.field_place("9"), 0.3, IVORY),))))
    until(lambda: str(table.screen.bid) == "9×4")
    phone.page.get_by_role("status").get_by_role("img", name="4").wait_for()
    phone.inspect("teach-bid").do("Right: keep this board").sees("A board with 30 fields has been taught")
    assert load_board(table.folder / FILE_NAME).bet_die[1] < 0.25
    assert phone.page.request.get(table.address + "teaching.jpg").status == 409
    phone.tap("Forget the taught board").tap("Yes, forget it").sees("The board is forgotten")
    assert not list(table.folder.glob("board*"))


def test_in_a_game_a_phone_walks_the_bet_die_and_places_players_without_a_sharp_picture(browser, rig):
    table = rig(page=True, picture=draw_table(TABLE)).start("Anna Ben")
    phone = Phone(browser, table, size=(360, 640)).tap("Table").do("Place the players").sees("only large shapes")
    phone.page.get_by_alt_text("What the camera sees now").wait_for()
    phone.inspect("places-veiled", is_thorough=False).do("Done").do("Teach the board").sees("phones get no picture")
    phone.inspect("teach-walk-begin", is_thorough=False).tap("Take the picture").sees("Put the bet die on field")
    assert phone.page.request.get(table.address + "teaching.jpg").status == 409
    for place in ring()[:10]:
        table.referee.post(DiceResting(1, (RestingDie("3", place, 36, RED),)))
    table.settle()
    phone.inspect("teach-walk", is_thorough=False).do("Redo a field")
    assert list(table.view.teaching.lesson.fields)[-1] == "6"
    phone.do("There is no such field").sees("Put the bet die on any field")
