"""The recommended display and a webcam, from the installer to the end of an evening at a friend's."""

import configparser
import io
from pathlib import Path

import pytest
from PIL import Image

from tests.boot.machine import wait_until

ROUTER = configparser.ConfigParser(interpolation=None)
ROUTER.read_string("[it]\n" + (Path(__file__).parent / "root/etc/bench/hostapd.conf").read_text("utf-8"))
FRIENDS, PASSWORD = ROUTER["it"]["ssid"], ROUTER["it"]["wpa_passphrase"]


def test_it_is_installed_and_ready_after_a_reboot(machine, console, service):
    assert "Installed bluff" in machine.type("sudo systemd/install --spi-display")
    machine.type("""sudo sed -i 's/^#kind = .*/kind = "usb"/' /etc/bluff/settings.toml""")
    machine.reboot()
    wait_until(lambda: service["ActiveState"] == "active", "READY=1")
    console.wait_for("Welcome", scale=2)
    assert console.buses() == {"spi"}


def test_it_runs_under_its_hardening(machine, service):
    process = f"/proc/{service['MainPID']}"
    status = dict(line.split(":\t", 1) for line in machine.run(f"cat {process}/status").splitlines())
    assert (status["Seccomp"], status["NoNewPrivs"], int(status["CapBnd"], 16)) == ("2", "1", 0)
    assert machine.run(f"stat -c %U {process}") == "bluff\n"
    assert "Read-only" in machine.attempt(f"touch {process}/root/etc/bluff/new")[2]


def test_the_guide_tests_the_buttons_and_aims_the_camera(console, service):
    for button in ("next", "up", "down", "face", "next", "bluff", "back"):
        console.step(button)
    console.wait_for("All buttons work")
    console.step("next")
    console.wait_for("0 dice")
    assert service.open_devices() == {"/dev/null", "/dev/gpiochip0", "/dev/spidev0.0", "/dev/video0"}
    console.press("next")
    console.wait_for("Ready to play")
    console.step("next")
    console.wait_for("Who is playing?")


def test_a_phone_joins_the_hotspot_by_the_displays_codes(console, phone):
    phone.join_by_code(console.open_code("WIFI:"))
    console.step("next")
    phone.address = console.scan()
    console.step("next")
    console.wait_for("No page on the phone?")
    console.step("next")
    console.step("back")
    assert b"<html" in phone.get("")
    assert (phone.view()["wifi"]["mode"], phone.view()["faults"]) == ("hotspot", [])


def test_the_phone_sees_the_webcams_colour_bars(phone):
    phone.tap("aim", on=True)
    picture = Image.open(io.BytesIO(wait_until(lambda: phone.get("aiming.jpg"), "the live picture")))
    phone.tap("aim", on=False)
    bars = [picture.getpixel((picture.width * (2 * bar + 1) // 16, picture.height // 2)) for bar in (5, 3, 6)]
    assert [[value > 96 for value in colour] for colour in bars] == [[1, 0, 0], [0, 1, 0], [0, 0, 1]]


def test_it_feeds_its_watchdog(service):
    fed = service["WatchdogTimestampMonotonic"]
    wait_until(lambda: service["WatchdogTimestampMonotonic"] != fed, "WATCHDOG=1")
    assert (service["WatchdogUSec"], service["NRestarts"], service.complaints()) == ("30s", "0", [])


def test_a_wrong_password_leads_back_to_the_hotspot(machine, console, phone):
    machine.run("systemctl enable --now router && sync")
    phone.become_host(machine.run("bluff address --host").split("host: ")[1].split()[0])
    phone.tap("join-wifi", name=FRIENDS, password="not the password")
    console.wait_for("Wi-Fi not changed")
    console.step("back")
    assert "has refused the password" in phone.view()["wifi"]["failure"]
    assert FRIENDS not in machine.run("nmcli --escape no --get-values NAME connection show")


def test_it_moves_to_a_friends_wifi(machine, console, phone):
    phone.tap("join-wifi", name=FRIENDS, password=PASSWORD)
    console.wait_for("Scan on")
    phone.address = console.scan()
    console.step("next")
    phone.join(FRIENDS, PASSWORD)
    assert phone.address.startswith("http://192.168.7.") and phone.view()["wifi"]["name"] == FRIENDS
    assert "off" in machine.run("iw dev wlan0 get power_save")


def test_it_resumes_its_game_after_the_machine_is_killed(machine, console, phone, service):
    console.step("bluff")
    phone.tap("bid", player=1, count=3, face="4")
    phone.tap("challenge")
    phone.tap("count", count=1)
    phone.tap("proceed")
    phone.tap("bid", player=phone.view()["game"]["next_bidder"], count=2, face="5")
    game = phone.view()["game"]
    assert [player["dice"] for player in game["players"]] == [3, 5, 5, 5]

    machine.pull_the_plug()
    machine.switch_on()
    console.wait_for("Round 2", scale=2)
    console.step("next")
    phone.address = console.open_code("http:")
    phone.join(FRIENDS, PASSWORD)
    assert phone.view()["game"] == game and service.complaints() == []


def test_the_watchdog_restarts_a_frozen_referee(machine, console, service):
    machine.run(f"kill -STOP {service['MainPID']}")
    console.wait_for("Round 2", scale=2)
    assert service["NRestarts"] == "1" and "Watchdog timeout" in machine.run("journalctl --boot --unit bluff")


@pytest.mark.parametrize(
    ("command", "printed"),
    [
        ("bluff games list", "A, B, C, D"),
        ("journalctl -u bluff", "Started"),
        ("bluff doctor --only network", "192.168.7."),
        ("bluff doctor --only settings && sudo systemctl restart bluff", "no mistakes"),
        ("sudo systemctl stop bluff && bluff doctor && sudo systemctl start bluff", "1920 × 1080"),
    ],
    ids=["games", "journal", "network", "settings", "doctor"],
)
def test_the_manuals_commands_work_for_the_pis_user(machine, command, printed):
    assert printed in machine.type(command)


def test_its_own_wifi_opens_when_the_router_goes_off(machine, console, phone):
    console.wait_for("Round 2", scale=2)
    console.open_code("http:")
    machine.run("systemctl stop router")
    phone.join_by_code(console.wait_for_code("WIFI:"))
    console.step("next")
    phone.address = console.scan()
    console.step("back")
    console.step("back")
    assert phone.view()["wifi"]["mode"] == "hotspot"


def test_it_goes_back_to_the_router_once_the_phone_has_left(machine, phone):
    machine.run("systemctl start router")
    assert "Station" in machine.run("runuser -u bluff -- /usr/sbin/iw dev wlan0 station dump")
    phone.join(FRIENDS, PASSWORD)
    wait_until(lambda: "192.168.7." in machine.run("ip address show wlan0"), "the router's Wi-Fi", 600)


def test_it_powers_off_from_its_menu_while_somebody_is_logged_in(machine, console):
    machine.run("systemd-run --uid pi --property PAMName=login sleep infinity")
    wait_until(lambda: " pi " in machine.run("loginctl list-sessions"), "the login")
    console.wait_for("Round 2", scale=2)
    console.open_menu()
    console.choose("Power off", going="up")
    console.choose("Yes, power off")
    machine.wait_until_off()
    assert "reboot: Power down" in (machine.folder / "console.log").read_text(errors="replace")
