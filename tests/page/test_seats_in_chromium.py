import pytest
from playwright.sync_api import expect

from companion.game.reports import CupLifted
from tests.support.page.phone import Phone
from tests.support.threaded_referee import table_of, until
from vision.synthetic.table import Table, draw_table

pytestmark = pytest.mark.browser


def test_players_are_called_or_placed_and_their_hands_are_named(browser, rig):
    table, drawn = rig(page=True).start([("Anna", 3), ("<b>Ben</b>", 3), ("Maximiliane-Josefine", 3)]), Table()
    cups = [drawn.seat(seat, 3) for seat in range(3)]
    phone = Phone(browser, table, size=(360, 740))
    phone.tap("Table").sees("No place yet: Anna").do("Roll call").sees("Lift your cup")
    phone.changing(lambda: table.referee.post(CupLifted(1, cups[0].real, cups[0].imag, 100)))
    expect(phone.page.locator(".name")).to_have_text("<b>Ben</b>")
    phone.inspect("roll-call").do("Ask the last player again")
    expect(phone.page.locator(".name")).to_have_text("Anna")
    phone.do("Skip the roll call").tap("Table").do("Place the players").sees("Paused")

    picture = phone.page.get_by_role("application", name="Places at the table")
    expect(picture.locator("img")).to_have_js_property("naturalWidth", 256)
    until(lambda: table.view.aiming.frame_size)
    scale = picture.bounding_box()["width"] / drawn.width
    for cup in cups[:2]:
        phone.changing(lambda cup=cup: picture.click(position={"x": cup.real * scale, "y": cup.imag * scale}))
    phone.sees("the cup of Maximiliane")
    way = cups[2] - drawn.middle
    keys = [("ArrowRight" if way.real > 0 else "ArrowLeft")] * round(abs(way.real) / drawn.width / 0.04)
    keys += [("ArrowDown" if way.imag > 0 else "ArrowUp")] * round(abs(way.imag) / drawn.height / 0.04)
    for key in keys:
        picture.press(key)
    phone.changing(lambda: picture.press("Enter")).sees("Everybody has a place").inspect("placing")
    assert list(table.view.seats.places.values()) == pytest.approx(cups, abs=drawn.die_size)

    phone.do("Done").tap("Play")
    table.challenge("Anna", "3x4").throw(draw_table(table_of("124", "44*", "355")))
    assert [sorted(faces) for _, faces in table.settled().verdict.hands] == [[*"124"], [*"*44"], [*"355"]]
    names = ["Anna", "<b>Ben</b>", "Maximiliane-Josefine"]
    expect(phone.page.locator(".photo .owner")).to_have_text(names)
    expect(phone.page.locator(".hands li").nth(1).get_by_role("img", name="4")).to_have_count(2)
    phone.inspect("hands").tap("Games").page.locator(".games a").click()
    expect(phone.page.locator(".plot")).to_be_visible()
    expect(phone.page.locator(".photo .owner")).to_have_text(names)
