import pytest

from tests.support.devices.fake_nmcli import FakeNmcli
from tests.support.networks import referee_on
from tests.support.page.phone import Phone
from tests.support.threaded_referee import until

pytestmark = pytest.mark.browser
NAME = "<b>Cem's</b> {name} "


def test_a_phone_hears_of_a_wrong_password_and_tries_again(browser, rig, monkeypatch):
    nmcli = FakeNmcli({NAME: " let me in "})
    table = referee_on(nmcli, rig, monkeypatch)
    until(lambda: table.view.status.network.wifi and "10.42.0.1" in table.view.status.network.address)

    phone = Phone(browser, table, "#table", is_host=True)
    phone.sees("has opened its own Wi-Fi")
    phone.page.get_by_label("Name of another Wi-Fi").fill(NAME)
    phone.page.get_by_label("Its password").fill("let me in")
    phone.tap("Join this Wi-Fi").do("Yes, move it").sees("has refused the password").inspect("wifi")
    assert phone.page.locator("[data-key=wifi] b").count() == 0 and nmcli.network == "Bluff"
    phone.page.get_by_label("Its password").fill(" let me in ")
    phone.tap("Join this Wi-Fi").do("Yes, move it").sees("The referee is on")
    assert nmcli.network == NAME
    phone.tap("Open its own Wi-Fi").do("Yes, open it")
    until(lambda: nmcli.network == "Bluff")


def test_the_tv_says_why_there_is_no_code(browser, rig):
    table = rig(page=True, camera=False)
    tv = Phone(browser, table, "?tv").sees("for this computer only").inspect("tv-no-code")
    assert tv.page.locator(".join img").count() == 0 and tv.page.request.get(table.address + "join.svg").status == 404
