"""Games on the bench in which the referee has only the camera's picture to go by."""

import json

import pytest
from playwright.sync_api import expect

from companion.simulator.boards import BoardChoice, bare_table
from tests.page.bench import drag_red_die, inspect, lift_all, oled, peek_at_everything, press, reach, running

pytestmark = pytest.mark.browser
UNKNOWN = bare_table(BoardChoice.OTHER, "bluff")
ON_SCREEN = """(svg, [x, y]) => {
  svg.scrollIntoView({ block: "center" });
  const at = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM());
  return [at.x, at.y];
}"""


def bid(page, field, face):
    drag_red_die(page, UNKNOWN.field_place(field))
    page.get_by_label(f"Put it down as {face}").click()


def open_phone(browser, page):
    phone = browser.new_page(viewport={"width": 390, "height": 844})
    phone.goto(page.get_by_role("link", name="Open the phone page").get_attribute("href"))
    return phone
