"""The long checks: 200 kills in the middle of play, and 100,000 random presses on failing devices."""

import logging
import random
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

from companion.runtime import camera_thread
from companion.runtime.step import GuardTimerRang
from hardware.oled_emulator import simulated_oled
from tests.mashing import has_a_way_out, random_happening, random_press
from tests.power_cuts import kill_once
from tests.rig import Rig, table_of
from vision.synthetic.table import draw_table


class Crashes(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.seen: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.seen.append(self.format(record))


def mash(folder: Path) -> None:
    chance, crashes, mishaps, jumps = random.Random(0), Crashes(), Counter[str](), [0.0]
    logging.getLogger().addHandler(crashes)
    camera_thread.RETRY_SECONDS = 0.05

    def open_faulty_panel() -> Any:
        def on_frame(*_: object) -> None:
            if random.random() < 0.02:
                mishaps["display errors"] += 1
                raise OSError(121, "Remote I/O error")

        return simulated_oled(on_frame)

    rig, table = Rig(folder, open_display=open_faulty_panel), draw_table(table_of("12", "34", "5*1"))
    rig.referee._loop.clock = lambda: time.monotonic() + jumps[0]
    for press in range(100_000):
        rig.referee.post(GuardTimerRang())  # at this pace the guard would stop most presses
        rig.referee.post(random_press(chance))
        if chance.random() < 0.2:
            rig.referee.post(random_happening(chance, rig.view))
        if press % 200 == 0:
            stalls = chance.random() < 0.5
            rig.camera.show(None if stalls else table)
            jumps[0] += chance.choice([200, 1000, 10**6])
            mishaps.update({"camera stalls": stalls, "clock jumps": 1})
        rig.settle()
        assert not crashes.seen, crashes.seen[0]
        assert press % 5 or has_a_way_out(rig.referee._loop.state)
    rig.stop()
    print(f"100,000 presses with {dict(mishaps)}: no crash, and a way out of every fifth screen, where it was tried")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        mash(Path(temporary) / "presses")
        shown = sum(kill_once(Path(temporary) / "kills", seed) for seed in range(200))
        print(f"200 kills: all {shown} steps that had been shown are in the log")
