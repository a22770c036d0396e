"""Keeps a list of what players have entered in one game, and checks it against what their phones are shown.

An entry is a tuple that begins with its kind, such as ("bid", round, player, count, face). `Ledger.after` is told what
each input has entered and overwritten. Everything else must still be on the page or in the history, unless a message
has named it. Nothing here asks the game's own code what should have happened.
"""

import queue
from contextlib import closing

from companion.game.evening import Equipment, Evening, TableState
from companion.game.preferences import Preferences
from companion.game.report_handlers import take_in
from companion.inbox import Tap
from companion.language import languages
from companion.runtime.loop import Loop
from companion.runtime.step import State
from companion.store.game_log import GameLog
from companion.store.history import History
from companion.store.photos import PhotoStore
from companion.web import messages
from companion.web.presenting import Presenter
from companion.web.presenting_past import replay_json

# For each kind of entry: words of which a message must have one, if it is to say that the entry is gone.
NAMED_BY = {
    "player": lambda player: [" joined", " left"],
    "name": lambda player, name: [name],
    "dice": lambda round_, player, dice: ["dice corrected"],
    "dice set": lambda dice: ["Other dice"],
    "bid": lambda round_, player, count, face: [f"{count}×{face.replace('*', '★')} by"],
    "photo": lambda photo: ["photo", "counted cup"],
    "cup": lambda photo: ["counted cup"],
    "die": lambda photo, x, y, mark: ["corrected dice", "last change to the count"],
    "count": lambda round_, count: ["count by hand", f"Round {round_} was corrected"],
    "verdict": lambda round_, count, lost: ["Undo the verdict", f"Round {round_} was corrected"],
    "hand": lambda round_, player, faces: ["Undo the verdict", f"Round {round_} was corrected"],
}
ONLY_EVER_ENTERED = ("name", "bid", "count")  # the referee has no way to know one of these by itself


class StoredTable:
    """The referee's loop on a real folder, with no devices. It handles one input at a time, in this thread."""

    def __init__(self, folder, setup, has_camera, places):
        self.folder, self.inputs, self._presenter = folder, 0, Presenter("en")
        devices, table = Equipment(has_camera), TableState(places)
        self._switched_on = Evening(Preferences(setup, "en"), languages(), devices=devices, table=table)
        self._start()

    def _start(self):
        self._inbox = queue.SimpleQueue()
        self._log, self.photos = GameLog(self.folder, self._inbox.put), PhotoStore(self.folder)
        state = State(take_in(self._switched_on, self._log.open()))
        self._loop = Loop(state, self._inbox, self._log, self.photos, self)

    def close(self):
        with closing(self._log):
            self.photos.close()

    def restart(self):
        self.close()
        self._start()

    def show(self, state):
        self.view = state.view()
        self.page = self._presenter.view(self.view)

    def do(self, effect):
        """There is no buzzer."""

    def post(self, event):
        self.inputs += 1
        self._inbox.put(event)
        self._inbox.put(None)
        self._loop.run()

    def tap(self, action, **fields):
        """Sends a phone's message. True if it was carried out."""
        refusals = []
        self.post(Tap(messages.ACTIONS[action](fields), self.view.revision, refusals.append))
        return refusals == [None]

    def past_rounds(self):
        """As the Games tab gets them, from the disk."""
        return replay_json(self._presenter, History(self.folder).game(1).record, True)["rounds"]


def _in_a_round(number, bids, sightings):
    yield from (("bid", number, bid["player"], bid["count"], bid["face"]) for bid in bids)
    for each in sightings:
        yield from (("photo", each["photo"]), ("cup", each["photo"]))
        yield from (("die", each["photo"], die["x"], die["y"], die["mark"]) for die in each["dice"] if die["corrected"])
        yield from (("die", each["photo"], die["x"], die["y"], None) for die in each["left_out"])


def outcome_of(verdict):
    yield "verdict", verdict["round"], verdict["count"], tuple(verdict["lost"])
    yield from (("hand", verdict["round"], hand["player"], tuple(hand["faces"])) for hand in verdict["hands"])


def shown_in(page, past_rounds):
    """All that can be read off the page and the history, in the form of entries."""
    game, reveal = page["game"], page["reveal"]
    yield "dice set", game["dice"]
    for seat in game["players"]:
        yield "name", seat["id"], seat["name"]
        yield "player", seat["id"]
        yield "dice", game["round"], seat["id"], seat["dice"]
    yield from _in_a_round(game["round"], game.get("bids", ()), reveal["sightings"] if reveal else ())
    if reveal and reveal["by_hand"]:
        yield "count", game["round"], reveal["count"]
    for verdict in past_rounds:
        yield from _in_a_round(verdict["round"], verdict["bids"], verdict["sightings"])
        yield from outcome_of(verdict)
        if verdict["by_hand"]:
            yield "count", verdict["round"], verdict["count"]


class Ledger:
    def __init__(self, table, entries):
        self._table, self._past, self._moment = table, [], None
        self.standing, self._ever = set(entries), set(entries)
        self.told = []  # the kind of each entry that went with a message

    def of_kind(self, *start):
        """The standing entries that begin with these values."""
        return {entry for entry in self.standing if entry[: len(start)] == start}

    def after(self, entered=(), overwritten=(), said="", rereads_history=False):
        """Checks the page after one input. `said` is what players were told about it."""
        page = self._table.page
        moment = page["game"]["round"], page["phase"] == "verdict"
        if rereads_history or self._moment != moment:
            self._past, self._moment = self._table.past_rounds(), moment
        shown, entered = set(shown_in(page, self._past)), set(entered)
        assert entered <= shown, f"entered, and not shown: {entered - shown}"
        self._ever |= entered
        invented = {entry for entry in shown - self._ever if entry[0] in ONLY_EVER_ENTERED}
        assert not invented, f"shown, and never entered: {invented}"
        for kind, *values in self.standing - set(overwritten) - shown:
            assert any(words in said for words in NAMED_BY[kind](*values)), f"gone: {kind} {values}; said: {said!r}"
            self.told.append(kind)
        self.standing = shown & self._ever  # an undo may bring back what was once entered
        for _, photo in self.of_kind("photo"):
            assert self._table.photos.get(photo), f"gone: the file of {photo}"
