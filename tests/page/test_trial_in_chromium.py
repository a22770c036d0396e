"""The host's page with this computer's webcam, and each screen of Try my table."""

import json
import zipfile
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from companion.game import actions
from companion.runtime.browser_camera import BrowserCamera
from tests.support.page.phone import Phone
from tests.support.threaded_referee import table_of, until
from vision.synthetic.table import draw_table

pytestmark = pytest.mark.browser


def test_the_hosts_page_makes_the_webcam_the_camera_and_goes_on_after_a_reload(rig, browser):
    camera = BrowserCamera()
    table = rig(page=True, open_display=None, open_pins=None, open_camera=camera.open, browser_camera=camera)
    until(lambda: table.view.status.faults)
    player = Phone(browser, table).sees("No camera")
    host = Phone(browser, HostsView(table)).sees("Choose the camera").tap("Use a phone").inspect("choose-the-camera")
    assert not player.button("Use a phone").count()
    host.tap("Use this computer's webcam")
    until(lambda: table.view.has_camera)
    host.tap("Table").sees("Phones and the TV").inspect("host-table", is_thorough=False).page.reload()
    table.do(actions.Aim(True))
    until(lambda: table.view.aiming.frame_size)


class HostsView(SimpleNamespace):
    def __init__(self, table):
        super().__init__(table=table, address=table.referee.page.host_address)

    @property
    def view(self):
        return self.table.view


def test_a_trial_names_and_marks_what_is_wrong_and_is_saved_with_one_tap(rig, browser):
    table = rig(page=True, picture=draw_table(table_of("123", "45")) // 8)
    phone = Phone(browser, table, is_host=True).do("Try my table").inspect("trial-board")
    phone.do("On this page").do("Next: aim the camera").sees("Too dark. Switch on more light")
    expect(phone.page.locator(".live .pin")).to_have_text("Too dark")
    phone.inspect("trial-check").do("Practise anyway").sees("Practice round 1 of 2").inspect("trial-practice", False)
    phone.do("Stop").sees("Not ready yet").sees("Too dark").inspect("trial-result", is_thorough=False)
    with phone.page.expect_download() as saved:
        phone.tap("Save the trial, to send with a report")
    with zipfile.ZipFile(saved.value.path()) as archive:
        assert json.loads(archive.read("check.json"))["picture"]["problems"] == ["too-dark"]
        assert archive.read("check.jpg").startswith(b"\xff\xd8")
    phone.do("Close").sees("Who is playing?")
    until(lambda: not list(table.folder.rglob("*.mkv")))
