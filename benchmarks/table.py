"""How quick and how light the referee is at the table, on mock devices. Linux only."""

import random
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.history import long_history
from benchmarks.measuring import BLUFF, SERVICE, cpu_ms, memory_mb, percentile
from companion.game.actions import NewGame
from tests.support.threaded_referee import Rig, table_of
from vision.synthetic.table import draw_table

HANDS = ("12345", "*2345", "11*45", "33322", "4455*", "12*45")
PI_FRAME = {"width": 2304, "height": 1296, "surface": "wood"}
SIX = "A B C D E F"
# `bluff play` as installed, but for the panel, which says when the first picture reaches it.
FIRST_SCREEN = """
import sys, hardware.oled
from hardware.oled_emulator import simulated_oled
hardware.oled.open_oled = lambda _: simulated_oled(lambda image, _: image.getbbox() and print("shown", flush=True))
from companion.cli import main
main(sys.argv[1:])
"""


def press_to_frame(folder: Path) -> None:
    """From the pin's edge until the display has the finished frame, while the reader works without a pause."""
    rig, shown, times = Rig(folder).start(SIX), threading.Semaphore(0), []
    frame, is_done = draw_table(table_of(*HANDS, **PI_FRAME)), threading.Event()

    def read_on() -> None:
        from vision.detect.reader import Reader
        from vision.reading import Question

        reader = Reader()
        while not is_done.is_set():
            reader.read(frame, Question())

    threading.Thread(target=read_on).start()
    time.sleep(1)
    rig.referee.viewers.append(lambda _: shown.release())
    for press in range(600):
        pin = rig.pins.pin(rig.settings.buttons.pins["up" if press // 30 % 2 == 0 else "down"])
        started = time.perf_counter()
        pin.drive_low()
        shown.acquire()
        times.append((time.perf_counter() - started) * 1000)
        pin.drive_high()
        time.sleep(0.01 if press % 10 else 0.4)  # a pause lets the dial rest, so the next press meets the log at work
    is_done.set()
    rig.stop()
    print(f"press to frame: median {percentile(times, 0.5):.1f} ms, 99th percentile {percentile(times, 0.99):.1f} ms")


def rounds(folder: Path) -> None:
    """Each is a new game's first, so that one drawn frame of 30 dice serves for all."""
    with ProcessPoolExecutor(1) as elsewhere:  # drawing takes more memory than reading
        bare, full = elsewhere.map(draw_table, [table_of(**PI_FRAME), table_of(*HANDS, **PI_FRAME)])
    rig, chance, waits = Rig(folder, page=True, picture=bare), random.Random(0), []
    rig.start(SIX)
    for number in range(1, 301):
        rig.challenge(rig.view.bid.player, f"{chance.randint(8, 12)}x4")
        rig.throw(full)
        started = time.perf_counter()
        rig.settled()
        waits.append(time.perf_counter() - started)
        rig.camera.show(bare)
        rig.press("next")
        rig.tap(NewGame())
        rig.press("next")
        if number in (20, 100, 300):
            print(
                f"after {number} rounds: {memory_mb():.0f} MB resident, at most {memory_mb('VmHWM'):.0f} MB", flush=True
            )
    print(
        f"stillness to verdict: median {percentile(waits, 0.5):.2f} s, 99th percentile {percentile(waits, 0.99):.2f} s"
    )
    rig.stop()


def idle(folder: Path) -> None:
    rig = Rig(folder, page=True)
    rig.referee.camera.ready.wait()
    time.sleep(1)
    print(f"between games: {cpu_ms(time.sleep, 20, runs=1) / 200:.2f}% of a core")
    rig.stop()


def start(folder: Path) -> None:
    (folder / "s.toml").write_text('[page]\nhost = "127.0.0.1"\n[display]\nbus = "i2c"\n[camera]\nkind = "pi"')
    for games in (10, 10_000):
        log = long_history(folder, games)
        times = []
        for _ in range(5):
            command = [sys.executable, "-c", FIRST_SCREEN, "play", "--state", log, "--settings", folder / "s.toml"]
            started = time.perf_counter()
            with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as referee:
                next(line for line in referee.stdout if "shown" in line)
                times.append(time.perf_counter() - started)
                referee.kill()
        print(f"first screen with {games} stored games: {percentile(times, 0.5):.2f} s")


def notation(folder: Path) -> None:
    def seconds(rounds: int) -> float:
        played = "A 3x4\nB challenge\nreveal count 2\nseats A=5 B=5\n"
        (folder / "game.txt").write_text("players A B\n" + played * rounds)
        started = time.perf_counter()
        subprocess.run([*BLUFF, "referee", folder / "game.txt"], stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - started

    short, long = (min(seconds(rounds) for _ in range(3)) for rounds in (2000, 20_000))
    print(f"bluff referee on 2,000 rounds: {short:.2f} s; on ten times as many: {long / short:.1f} x")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (press_to_frame, start, idle, notation, rounds)}
    if len(sys.argv) == 1:  # each in a process of its own, so that none is charged for another's memory
        for name in parts:
            subprocess.run([sys.executable, "-m", "benchmarks.table", name], env=SERVICE, check=True)
    else:
        with tempfile.TemporaryDirectory() as temporary:
            parts[sys.argv[1]](Path(temporary))
