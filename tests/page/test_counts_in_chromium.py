from contextlib import closing

import pytest

from companion.game.actions import CallBluff, ChooseDiceSet
from companion.rules.bid import Bid
from tests.support.page.phone import Phone
from tests.support.page.staged import Staged
from tests.support.seated import called, hands_of, lifting, showing
from tests.support.threaded_referee import table_of
from vision.photo import encode_jpeg
from vision.synthetic.table import draw_table

pytestmark = pytest.mark.browser
SIZE = 360, 640


def test_a_photo_is_read_anew_for_the_other_dice_set_and_counts_only_once_there_is_a_bid(browser, rig):
    table = rig(page=True, camera=False).start("Anna=2 Ben=2", dice="pips").do(CallBluff())
    phone = Phone(browser, table, size=SIZE)
    photo = {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": encode_jpeg(draw_table(table_of("4*", "*2")))}
    phone.changing(lambda: phone.page.get_by_label("Take a photo").set_input_files(photo))
    assert "*" not in table.view.record.tally.marks
    table.do(ChooseDiceSet("star"))
    phone.sees("Check the dice").do("These dice are right").sees("Set the bid to see the count")
    assert not phone.inspect("no-bid", is_thorough=False).page.locator(".big, .counts").count()
    phone.bid("Anna", Bid(2, "4"))
    assert table.view.record.game.verdict.count == 3


def test_missed_dice_go_to_the_players_who_are_short_and_each_can_be_tapped(browser, tmp_path):
    table = lifting(called("Anna=2 Ben=3 Cem=1"), 0, 1, 2).challenge("Anna", "1x4")
    staged = Staged(tmp_path).show(showing(table, {0: "1", 1: "3", 2: "5"}).state)
    with closing(staged.server):
        phone = Phone(browser, staged, size=SIZE)
        phone.tap("Add a missed die").tap("Ben", "Whose die is it?").inspect("whose-die").do("Add a 4")
        phone.tap("Add a missed die").do("Add a 2").tap("Add a missed die").do("Add a star")
        for number in range(4, 7):
            die = phone.page.locator(".marker:not(.owner) circle").nth(number - 1)
            die.scroll_into_view_if_needed()
            die.tap(force=True)
            phone.tap("Cancel", f"Die {number}")
        phone.inspect("added-dice", is_thorough=False).do("Give the verdict")
    assert hands_of(staged.view.record.game.verdict) == {"Anna": "12", "Ben": "*34", "Cem": "5"}
