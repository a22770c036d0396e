"""The routes by which a page is the camera, spoken to directly."""

import io
import json
import ssl
import threading
import urllib.error
import urllib.request

import numpy as np
import pytest
from PIL import Image

from companion.game import actions
from companion.game.evening import Phase
from companion.runtime import browser_camera
from companion.runtime.browser_camera import BrowserCamera
from companion.web.certificate import https_context
from hardware.errors import DeviceError
from tests.support.threaded_referee import table_of, until
from vision.photo import encode_jpeg
from vision.synthetic.table import draw_table

TRUSTING = ssl.create_default_context()
TRUSTING.check_hostname, TRUSTING.verify_mode = False, ssl.CERT_NONE
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=TRUSTING))
TABLE = encode_jpeg(draw_table(table_of("", "")))


def ask(address, body=None):
    try:
        with OPENER.open(address, body, timeout=30) as answer:
            return answer.status, answer.read()
    except urllib.error.HTTPError as error:
        return error.code, error.read()


class Device:
    """Accepts the invitation, and sends `picture` as a page would, until that is None."""

    def __init__(self, table):
        invitation = table.referee.page.served.camera_address
        port = json.loads(ask(invitation + "camera/about")[1])["https_port"]
        key = json.loads(ask(invitation + "camera/start", b"")[1])["key"]
        self.address, self.picture, self.age = f"https://127.0.0.1:{port}/{key}/camera/", None, 0

    def send(self, body=b""):
        return ask(f"{self.address}frame?age={self.age}", body)

    def film(self, picture):
        def run():
            while self.picture:
                self.send(self.picture)

        self.picture, self._thread = picture, threading.Thread(target=run, daemon=True)
        self._thread.start()

    def stop(self):
        self.picture = None
        self._thread.join()


@pytest.fixture
def table(rig, monkeypatch):
    monkeypatch.setattr(browser_camera, "LATE", 20)  # so that a busy machine makes no frame late
    camera = BrowserCamera()
    devices = {"open_display": None, "open_pins": None, "open_camera": camera.open, "browser_camera": camera}
    return rig(page=True, **devices)


def camera_fault(table):
    return str(table.view.status.fault_in("camera") or "")


def test_only_the_host_can_make_a_device_the_camera_and_each_invitation_serves_once(table):
    page = table.referee.page
    invitation = page.served.camera_address
    assert json.loads(ask(page.host_address + "links")[1])["camera"] == invitation
    assert "camera" not in json.loads(ask(page.address + "links")[1])
    assert invitation.split("/")[3].encode() not in ask(page.address + "view")[1]
    for path, body in (("host/camera.svg", None), ("host/camera", b""), ("camera/start", b""), ("camera/frame", TABLE)):
        assert ask(page.address + path, body)[0] == 403
    assert ask(invitation + "camera/frame", TABLE)[0] == ask(invitation + "view")[0] == 403
    first = Device(table)
    assert first.send()[0] == 200 and ask(invitation + "camera/start", b"")[0] == 403
    assert ask(first.address + "../view")[0] in (403, 404)
    assert ask(page.host_address + "host/camera", b"")[0] == 200 and first.send()[0] == 403


def test_a_preview_is_allowed_only_while_no_dice_are_secret(table):
    device = Device(table)

    def may_preview():
        return json.loads(device.send()[1])["may_preview"]

    assert may_preview()
    assert not (table.start() and may_preview())
    assert not (table.do(actions.Aim(True)) and may_preview())
    assert not (table.do(actions.Aim(False), actions.NewGame()) and may_preview())


def test_a_frame_that_is_huge_damaged_or_no_picture_is_refused_and_the_next_is_read(table):
    bomb = io.BytesIO()
    Image.new("1", (15_000, 15_000)).save(bomb, "PNG")
    device = Device(table)
    table.do(actions.Aim(True))
    bad = [b"<html>", TABLE[: len(TABLE) // 2], bomb.getvalue(), b"\xff\xd8\xff" + bytes(500)]
    assert [device.send(each)[0] for each in bad] == [400] * 4
    with pytest.raises((AssertionError, OSError)):  # the server may hang up before all of it is sent
        assert device.send(bytes(5 * 10**6))[0] != 413
    assert ask(device.address + "frame?age=nan", TABLE)[0] == 400
    device.film(TABLE)
    until(lambda: table.view.aiming.frame_size)
    device.stop()


def test_a_camera_that_leaves_or_lags_in_mid_round_is_reported_and_comes_back_by_itself(table, monkeypatch):
    until(lambda: "no device is filming" in camera_fault(table))
    device = Device(table)
    device.film(TABLE)
    until(lambda: not table.view.status.faults)
    record = table.start("Anna=2 Ben=2").do(actions.DialBid(1, actions.Bid(2, "3"))).view.record
    monkeypatch.setattr(browser_camera, "SILENCE", 0.5)
    device.stop()
    until(lambda: "sends no pictures" in camera_fault(table))
    monkeypatch.setattr(browser_camera, "SILENCE", 3)
    device.age = 30_000
    device.film(TABLE)
    until(lambda: "too late" in camera_fault(table))
    device.age = 0
    until(lambda: not table.view.status.faults)
    assert table.view.record is record
    table.do(actions.CallBluff())
    device.picture = encode_jpeg(draw_table(table_of("33", "1*")))
    until(lambda: table.view.phase is Phase.VERDICT)
    device.stop()
    assert table.view.record.game.verdict.count == 3


def test_the_page_is_asked_for_a_frame_only_when_the_last_was_taken(monkeypatch):
    monkeypatch.setattr(browser_camera, "LONGEST_WAIT", 0.01)
    monkeypatch.setattr(browser_camera, "LATE", 20)
    camera = BrowserCamera()
    assert not camera.wait_for_request()
    monkeypatch.setattr(browser_camera, "SILENCE", 0.01)
    with pytest.raises(DeviceError):
        camera.capture()
    assert camera.wait_for_request()
    camera.offer(encode_jpeg(np.zeros((1500, 3000, 3), np.uint8)), 0)
    assert not camera.wait_for_request()
    assert camera.capture().frame.shape == (1152, 2304, 3) and camera.wait_for_request()


def test_the_certificate_is_kept_private_and_made_anew_only_if_it_is_damaged(tmp_path):
    path = tmp_path / "certificate.pem"
    https_context(path)
    first = path.read_bytes()
    https_context(path)
    assert path.read_bytes() == first and path.stat().st_mode & 0o077 == 0
    path.write_bytes(first[:200])
    https_context(path)
    assert len(path.read_bytes()) > 200
    assert https_context(tmp_path / "cannot" / "be" / "written.pem")
