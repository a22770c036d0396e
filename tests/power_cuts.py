"""Kills a playing referee with SIGKILL, and compares its log with what it had shown.

Run as a module, this is the referee that gets killed. As each view is shown, it prints every step that led to it.
"""

import json
import random
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

from companion.messages.effects import LogSteps
from companion.store import codec, database
from companion.store.game_log import GameLog


def play_for_ever(folder, seed):
    from companion.runtime import loop
    from tests.mashing import random_happening, random_press
    from tests.rig import Rig

    unshown, step = [], loop.step

    def noting_steps(state, event):
        state, effects = step(state, event)
        unshown.extend(
            [e.game, codec.to_text(codec.write_step(s))] for e in effects if isinstance(e, LogSteps) for s in e.steps
        )
        return state, effects

    def tell(_):
        if unshown:
            print(json.dumps(unshown), flush=True)
            unshown.clear()

    loop.step = noting_steps
    chance, rig = random.Random(seed), Rig(folder, camera=False)
    rig.referee.viewers.append(tell)
    while True:
        rig.referee.post(random_happening(chance, rig.view) if chance.random() < 0.2 else random_press(chance))
        rig.settle()


def _stored(folder):
    connection = database.open_to_read(folder)
    if connection is None:
        return []
    with closing(connection):
        assert connection.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        return [list(row) for row in connection.execute("SELECT game, step FROM steps ORDER BY rowid")]


def kill_once(folder, seed):
    """Gives the number of steps that had been shown."""
    before, chance = _stored(folder), random.Random(seed)
    command = [sys.executable, "-m", "tests.power_cuts", str(folder), str(seed)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parents[1]) as referee:
        lines = [referee.stdout.readline() for _ in range(chance.randint(1, 20))]
        time.sleep(chance.uniform(0, 0.02))
        referee.kill()
        lines += [line for line in referee.stdout if line.endswith("\n")]
    shown, faults = [step for line in lines for step in json.loads(line)], []
    GameLog(folder, faults.append).close()
    assert not faults and _stored(folder)[: len(before) + len(shown)] == before + shown
    return len(shown)


if __name__ == "__main__":
    play_for_ever(Path(sys.argv[1]), int(sys.argv[2]))
