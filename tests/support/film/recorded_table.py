"""A `Table` with the real tracker, recorder and log, on a film's clock."""

import json
import shlex
import zipfile
from contextlib import chdir

from click.testing import CliRunner

from companion.commands import games, watch
from companion.game.camera_tasks import Survey, Watch
from companion.game.effects import DeleteRecording, LogEffect
from companion.runtime.recorder import Recorder
from companion.runtime.table_watch import TableWatch
from companion.store.game_log import GameLog
from companion.store.photos import PhotoStore
from tests.support.bare_referee import Table
from tests.support.film.watched import shared_top_reader


class RecordedTable(Table):
    def __init__(self, folder, *arguments, is_watched=False, limit_mb=None, **options):
        self.folder, self.now, self.posted = folder, 500.0, []
        self.photos = PhotoStore(folder, limit_mb=limit_mb)
        self.recorder, self._log = Recorder(self.photos, self.posted.append), GameLog(folder, self.posted.append)
        self._log.open()
        self._watch = is_watched and TableWatch(shared_top_reader())
        super().__init__(*arguments, **options)

    def post(self, event):
        known = len(self.effects)
        super().post(event)
        self.recorder.follow(self.view, self.now)
        for effect in self.effects[known:]:
            if isinstance(effect, LogEffect):
                self._log.write(effect, None)
                self._log.save()
            elif isinstance(effect, DeleteRecording):
                self.recorder.delete(effect.game)
        return self

    def film(self, frame, seconds=0.25):
        """Does what the camera's thread does with one frame, so many seconds after the last. No frame is dropped."""
        self.now += seconds
        if isinstance(task := self.view.camera, Survey | Watch):
            self.recorder.add(task.scene, frame, self.now)
            self.posted += self._watch.see(task, frame, self.now) if self._watch else []
        elif self._watch:
            self._watch.forget()
        self.recorder.wait()
        while self.posted:
            self.post(self.posted.pop(0))
        return self

    def close(self):
        self.recorder.close()
        self._log.close()


def bluff_games(state, *arguments):
    return CliRunner().invoke(games.command, ["--state", str(state), *map(str, arguments)])


def unpacked(state, game, folder):
    """Saves the game's recording with the command, and unpacks it into that folder."""
    result = bluff_games(state, "recording", game, folder.with_suffix(".zip"))
    assert result.exit_code == 0, result.output
    zipfile.ZipFile(folder.with_suffix(".zip")).extractall(folder)
    return folder


def lines_of(folder, name):
    return [json.loads(line) for path in sorted(folder.glob(f"*/{name}")) for line in path.read_text().splitlines()]


def replayed(folder):
    """What the commands in the recording's README print."""
    printed = []
    for line in (folder / "README.txt").read_text().splitlines():
        if line.startswith("  bluff watch"):
            with chdir(folder):
                result = CliRunner().invoke(watch.command, [*shlex.split(line)[2:], "--json"], catch_exceptions=False)
            assert result.exit_code == 0, result.output
            printed += map(json.loads, result.stdout.splitlines())
    return printed


def verdicts_in(lines):
    """Each round's last line, without its time, its source and the hands."""
    last = {line["round"]: line for line in lines}
    return [{key: line[key] for key in line.keys() - {"at", "by", "sure", "hands"}} for line in last.values()]
