"""Two tables that play, mend, delete, bring back, back up, restore and restart at random, on real folders.

`python -m tests.support.club_life FIRST LAST` runs those seeds. tests/store/test_club_life.py runs one.
"""

import queue
import random
import re
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from companion.game import actions
from companion.game.effects import LogEffect, LogSteps
from companion.game.evening import Evening, Phase
from companion.game.record.mending import as_it_stands
from companion.game.record.steps import Counted
from companion.game.reports import LogOpened
from companion.rules.bid import Bid
from companion.rules.events import PlaceBid
from companion.runtime.step import step
from companion.status.faults import Fault
from companion.store.history import History
from companion.store.photos import PhotoStore
from companion.store.writer import LogWriter
from tests.support.backups import backed_up, restored
from tests.support.bare_referee import Table
from tests.support.logs import run_sql


class StoredTable(Table):
    """A `Table` with the real log and photos, and with no thread for the log, so that a seed always runs alike."""

    def __init__(self, folder, players):
        self.folder, self._inbox, self._ticks, self.log = folder, queue.SimpleQueue(), 0, None
        super().__init__(players, start=False)
        self._first = self.state
        self.restart()

    def restart(self):
        if self.log:
            self.close()
        self.log, self.photos = LogWriter(self.folder, self._inbox.put), PhotoStore(self.folder)
        first = self._first.evening
        self.state = replace(self._first, evening=Evening(first.preferences, first.languages, devices=first.devices))
        self.post(self.log.save())

    def close(self):
        self.log.close(), self.photos.close()

    def post(self, event):
        if isinstance(event, LogOpened) and not self.log:
            return self
        self.state, self.effects = step(self.state, event)
        for effect in self.effects:
            if isinstance(effect, LogEffect):
                self._ticks += 1
                self.log.add(effect, f"2030-01-01T00:00:00.{self._ticks:05}{self.folder.name}+00:00", None)
            if isinstance(effect, LogSteps):
                tallies = [each.tally for each in effect.steps if isinstance(each, Counted)]
                self.photos.keep(seen.photo for tally in tallies for seen in tally.sightings)
        return self

    def settle(self):
        """Until the log and the table have nothing more to tell each other."""
        self.log.save()
        while not self._inbox.empty():
            event = self._inbox.get()
            assert not isinstance(event, Fault), event
            self.post(event).log.save()
        self.photos._disk.submit(int).result()

    def play(self, chance):
        """One round with a photo, whose content is like no other's."""
        for _ in range(3):
            if self.view.phase not in (Phase.BIDDING, Phase.REVEAL):
                self.tap(actions.Proceed())
        if self.view.phase is Phase.BIDDING:
            self.tap(PlaceBid(self.game.turn, Bid(1, "2"))), self.tap(actions.CallBluff())
        if self.view.wanted_picture:
            photo = self.photos.hold(self.view.game, chance.randbytes(8))
            self.see("".join(chance.choices("2345", k=self.game.dice_in_play)), photo=photo)
        if self.view.phase is Phase.REVEAL:
            self.tap(actions.Proceed())

    def kept(self):
        """By number: each kept game as a tuple of its rounds, with their counts and the content of their photos."""
        history, found = History(self.folder), {}
        for game in history.games(10**6):
            rounds = game.record.rounds()
            photos = [tuple(history.photo(seen.photo) for seen in each.tally.sightings) for each in rounds]
            assert all(map(all, photos)), f"game {game.number} has lost a photo"
            assert history.result(game.number).verdicts == game.record.verdicts()
            found[game.number] = tuple(zip((each.verdict.count for each in rounds), photos, strict=True))
        return found

    def photographed(self):
        """For each game that is kept or in the bin, and has been played, all photos that it ever had, in order."""
        rows = run_sql(self.folder, "SELECT game, step FROM steps WHERE instr(step, '.jpg') ORDER BY game, number")
        found = {}
        for number, text in rows:
            for name in re.findall(r"[0-9]+-[0-9a-f]{12}\.jpg", text):
                found.setdefault(number, {})[(self.folder / "photos" / name).read_bytes()] = True
        return {number: tuple(photos) for number, photos in found.items()}


def run(root, seed, events):
    chance, backups, binned = random.Random(seed), [], {}
    tables = [StoredTable(root / "1", "Anna=4 Ben=3"), StoredTable(root / "2", "Cem=2 Dora=1")]
    kinds = ["play"] * 6 + ["mend", "undo", "new", "delete", "back", "purge", "backup", "restart"] + ["restore"] * 2
    first, second = tables
    if seed % 2:  # the second begins as a copy of the first, so that one game can go on at both
        first.play(chance), first.settle()
        restored(second.folder, backed_up(first.folder))
        second.settle(), second.play(chance), second.settle()
        backups.append((backed_up(second.folder), second.photographed().values()))
        kinds += ["restore"] * 3
    for _ in range(events):
        table, kind = chance.choice(tables), chance.choice(kinds)
        history, expected, had = History(table.folder, table.photos), table.kept(), table.photographed()
        in_bin = [each["game"] for each in history.binned()]
        if kind == "play":
            table.play(chance)
        elif kind == "mend" and table.view.record and table.game.verdict:
            standing = as_it_stands(table.record, chance.randint(1, table.game.verdict.round))
            table.tap(replace(standing, count=chance.randrange(3)))
        elif kind in ("undo", "new"):
            table.tap(actions.Undo() if kind == "undo" else actions.NewGame())
        elif kind == "delete" and expected:
            history.delete(number := chance.choice(sorted(expected)))
            binned[table, number] = expected.pop(number)
        elif kind == "back" and in_bin:
            history.bring_back(number := chance.choice(in_bin))
            expected[number] = binned.get((table, number)) or table.kept()[number]
        elif kind == "purge" and in_bin:
            history.purge(number := chance.choice(in_bin))
            had.pop(number, None)
        elif kind == "backup":
            backups.append((backed_up(table.folder), had.values()))
        elif kind == "restart":
            table.restart()
        elif kind == "restore" and backups:
            file, theirs = chance.choice(backups)
            restored(table.folder, file)
            if chance.random() < 0.5:  # before the table has heard of the restore
                table.play(chance)
            table.settle()
            here = table.photographed().values()
            assert all(any(ours[: len(game)] == game for ours in here) for game in [*theirs, *had.values()])
            assert table.kept().keys() >= expected.keys()
            expected, had, binned = table.kept(), {}, {key: game for key, game in binned.items() if key[0] is not table}
        before = table.view.game
        table.settle()
        now, has = table.kept(), table.photographed()
        if kind in ("play", "mend", "undo"):  # these change only the game in play, and an undo may withdraw it
            withdrawn = expected.keys() - now.keys()
            assert not any(expected[number] for number in withdrawn)
            expected = {n: now[n] if n == before else expected[n] for n in now}
        assert now == expected, kind
        assert all(has[number][: len(photos)] == photos for number, photos in had.items()), kind
        if table.view.record:
            assert history.game(table.view.game).record.rounds() == table.record.rounds(), kind
    for table in tables:
        table.close()


if __name__ == "__main__":
    for each in range(int(sys.argv[1]), int(sys.argv[2]) + 1):
        with tempfile.TemporaryDirectory() as folder:
            print("seed", each, flush=True)
            run(Path(folder), each, 80)
