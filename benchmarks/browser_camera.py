"""The delay from a frame's capture in Chromium to the tracker, and the memory, over a long game.

    python -m benchmarks.browser_camera [MINUTES]

Chromium's camera is a drawn game of 1920 by 1440 pixels with sensor noise, sent over HTTPS on loopback. The tracker is
held at 6 frames a second. The time of capture is Chromium's own stamp on the frame. Each round is undone, so that one
game, and one tracker, lasts throughout.
"""

import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import cv2
import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from companion.game import actions
from companion.game.evening import Phase
from companion.runtime import table_watch
from companion.runtime.browser_camera import BrowserCamera
from tests.conftest import chromium_path
from tests.support.film.short_game import PLAYERS, RATE, short_game, write_frames
from tests.support.page.own_table import browser_filming
from tests.support.threaded_referee import Rig

PARTS = 6
CAMERA_RATE = 12  # frames a second; the page asks a real camera for 15


def enlarged():
    noise = np.random.default_rng(1).normal(0, 3, (4, 1440, 1920, 3)).astype(np.int16)
    for number, (_, frame) in enumerate(short_game().frames(RATE)):
        large = cv2.resize(frame, (1920, 1440), interpolation=cv2.INTER_CUBIC)
        for repeat in range(CAMERA_RATE // RATE):
            yield cv2.add(large, noise[(2 * number + repeat) % 4], dtype=cv2.CV_8U)


def write_film(path):
    return write_frames(path, enlarged(), CAMERA_RATE)


def timed_tracker(delays):
    see = table_watch.TableWatch.see

    def timed(self, task, frame, now):
        delays.append(time.monotonic() - now)
        assert frame.shape[1] == 1920
        return see(self, task, frame, now)

    table_watch.TableWatch.see, table_watch.IDLE_RATE = timed, table_watch.FULL_RATE


def browser_megabytes():
    children = [
        each for each in psutil.Process().children(recursive=True) if "--type=renderer" in " ".join(each.cmdline())
    ]
    return sum(each.memory_info().rss for each in children) / 1e6


def main(minutes):
    delays, camera = [], BrowserCamera()
    timed_tracker(delays)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        with ProcessPoolExecutor(1) as drawing:  # so that its memory is not taken for the referee's
            film = drawing.submit(write_film, Path(folder) / "game.y4m").result()
        devices = {"open_display": None, "open_pins": None, "open_camera": camera.open, "browser_camera": camera}
        table = Rig(Path(folder) / "state", page=True, camera_is_loose=True, **devices)
        table.start(" ".join(f"{name}={dice}" for name, dice in PLAYERS.items()))
        phone = browser_filming(playwright, chromium_path(), film).new_page(ignore_https_errors=True)
        https_port = phone.request.get(table.referee.page.served.camera_address + "camera/about").json()["https_port"]
        phone.goto(
            table.referee.page.served.camera_address.replace(
                f"http://127.0.0.1:{table.port}", f"https://127.0.0.1:{https_port}"
            )
        )
        phone.get_by_role("button", name="Start the camera").click()
        print("minute  frames/s  median ms  95% ms  worst ms  referee MB  page MB  faults")
        for part in range(1, PARTS + 1):
            end, faults = time.monotonic() + 60 * minutes / PARTS, set()
            delays.clear()
            while time.monotonic() < end:
                time.sleep(2)
                faults |= {str(each.detail) for each in table.view.status.faults}
                if table.view.phase is not Phase.BIDDING:
                    while table.view.record.previous:
                        table.tap(actions.Undo())
            median, most, worst = np.percentile(delays, (50, 95, 100)) * 1000
            memory = f"{psutil.Process().memory_info().rss / 1e6:10.0f}  {browser_megabytes():7.0f}"
            pace = f"{minutes * part / PARTS:6.1f}  {len(delays) * PARTS / 60 / minutes:8.1f}"
            print(f"{pace}  {median:9.0f}  {most:6.0f}  {worst:8.0f}  {memory}  {len(faults):6}", flush=True)
        table.stop()


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 30)
