"""The host's routes for deleting: the recycle bin, and making room on the disk."""

import asyncio
import os
from collections.abc import Callable
from functools import partial

from aiohttp import web

from companion.game.evening import Phase
from companion.game.reports import GameBroughtBack, GameDeleted
from companion.inbox import Post
from companion.rules.phrase import Phrase, say
from companion.store import codec, recycle_bin, usage
from companion.store.history import DiskFull, History
from companion.view import View
from companion.web.guard import Handler
from companion.web.presenting import Presenter
from companion.web.presenting_seats import Json, isolated

NUMBER = "{game:[0-9]{1,12}}"
READ_ONLY = say("Nothing can be deleted, because the disk is read-only")

Work = Callable[[int], None]  # it is given the number in the address


def why_game_stays(view: View, history: History, number: int) -> Phrase | None:
    """Why that game cannot be deleted now. The page asks first, so that it offers nothing that would be refused."""
    if number == view.game and view.phase is not Phase.RESUME and view.record and not view.record.game.is_over:
        return say("This game is being played: finish it, or start a new one")
    return _why_all_stays(history)


def why_recording_stays(view: View, history: History, number: int) -> Phrase | None:
    if number == view.game and view.is_recording and view.phase is not Phase.WON:
        return say("This game is being recorded: switch that off first")
    return _why_all_stays(history)


def _why_all_stays(history: History) -> Phrase | None:
    return None if os.access(history.folder, os.W_OK) else READ_ONLY


class Deleting:
    def __init__(self, newest_view: Callable[[], View], history: History, post: Post) -> None:
        self._view, self._history, self._post = newest_view, history, post
        self._one_at_a_time = asyncio.Lock()

    def host_routes(self) -> list[web.RouteDef]:
        return [
            web.get("/storage", self._storage),
            web.delete(f"/games/{NUMBER}", self._doing(self._delete_game)),
            web.delete(f"/games/{NUMBER}/recording", self._doing(self._delete_recording)),
            web.delete(f"/photos-before/{NUMBER}", self._doing(self._delete_photos)),
            web.post(f"/bin/{NUMBER}/bring-back", self._doing(self._bring_back)),
            web.delete(f"/bin/{NUMBER}", self._doing(self._purge)),
            web.delete("/bin", self._empty_bin),
        ]

    def _doing(self, work: Work) -> Handler:
        async def handle(request: web.Request) -> web.Response:
            return await self._do(partial(work, int(request.match_info["game"])))

        return handle

    async def _do(self, work: Callable[[], None]) -> web.Response:
        try:
            async with self._one_at_a_time:
                await asyncio.to_thread(work)
        except DiskFull:
            words = say("The disk is too full even for that. Delete a recording or old photos first.")
            raise web.HTTPInsufficientStorage(text=self._words(words)) from None
        return web.Response(status=204)

    def _words(self, phrase: Phrase | None) -> str | None:
        return Presenter(self._view().language).words(phrase)

    def _refuse(self, why: Phrase | None) -> None:
        if why:
            raise web.HTTPConflict(text=self._words(why))

    def _delete_game(self, number: int) -> None:
        self._refuse(why_game_stays(self._view(), self._history, number))
        self._history.delete(number)
        self._post(GameDeleted(number))

    def _delete_recording(self, number: int) -> None:
        self._refuse(why_recording_stays(self._view(), self._history, number))
        self._history.delete_recording(number)

    def _delete_photos(self, before: int) -> None:
        self._history.delete_photos(before, self._view().game)

    def _bring_back(self, number: int) -> None:
        self._history.bring_back(number)
        self._post(GameBroughtBack(number))

    def _purge(self, number: int) -> None:
        self._history.purge(number)
        self._post(GameDeleted(number))

    async def _empty_bin(self, request: web.Request) -> web.Response:
        """`games` is how many the host saw there, so that one which was deleted since is not lost with them."""
        count = request.query.get("games")

        def empty() -> None:
            binned = self._history.binned()
            if count not in (None, str(len(binned))):
                self._refuse(say("The recycle bin has changed: look again"))
            for each in binned:
                self._purge(each["game"])

        return await self._do(empty)

    async def _storage(self, _: web.Request) -> web.Response:
        return web.json_response(await asyncio.to_thread(self._storage_json))

    def _storage_json(self) -> Json:
        view, history = self._view(), self._history
        binned = history.binned()
        used = usage.usage_of(history.folder, history.photos, {each["game"] for each in binned})
        return {
            "why_all_stays": self._words(_why_all_stays(history)),
            "days": recycle_bin.DAYS,
            "bin": list(map(_binned_json, binned)),
            "bytes": {"free": used.free, "log": used.log, "photos": sum(used.photos.values()), "bin": used.bin},
            "recordings": [
                {"number": number, "bytes": size, "why_stays": self._words(why_recording_stays(view, history, number))}
                for number, size in used.recordings.items()
            ],
            "old_photos": [{"before": before, "bytes": size} for before, size in used.old_photos(view.game)],
        }


def _binned_json(summary: codec.Json) -> Json:
    players = [isolated(seat.name) for seat in codec.read_seats(summary.get("seats", []))]
    about = {"number": summary["game"], "started": summary.get("started"), "players": players}
    return about | {"days_left": recycle_bin.days_left(summary)}
