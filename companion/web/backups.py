"""The host's routes for backup and restore. A backup passes through in small pieces, in either direction."""

import asyncio
import logging
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO

from aiohttp import web

from companion.rules.phrase import Phrase, Refused, say
from companion.store.backup.making import Backup, InPlay
from companion.store.backup.restoring import check_room, restore
from companion.store.backup.zip_file import PIECE, check_size
from companion.store.game_log import GameLog
from companion.view import View
from companion.web.downloads import send_zip

STALL_SECONDS = 60  # the longest that a phone may send nothing

log = logging.getLogger(__name__)


class Backups:
    def __init__(
        self, folder: Path, newest_view: Callable[[], View], running: GameLog, words: Callable[[Phrase], str | None]
    ) -> None:
        self._folder, self._view, self._words = folder, newest_view, words
        self._log = running
        self._restoring = asyncio.Lock()

    def host_routes(self) -> list[web.RouteDef]:
        return [
            web.get("/backup", self._about),
            web.get("/backup.zip", self._download),
            web.post("/restore", self._restore),
        ]

    def _told(self, sentences: Iterable[Phrase]) -> web.Response:
        return web.json_response({"told": list(map(self._words, sentences))})

    def _no_backup(self, refusal: Refused) -> web.HTTPException:
        return web.HTTPConflict(text=self._words(say("No backup was made: {why}.", why=refusal.why)))

    async def _backup(self) -> Backup:
        view = self._view()
        in_play = InPlay(view.games_with_secrets, self._log.unsaved_games(), bool(view.status.fault_in("photos")))
        try:
            return await asyncio.to_thread(Backup, self._folder, in_play)
        except Refused as refusal:
            raise self._no_backup(refusal) from None

    async def _about(self, _: web.Request) -> web.Response:
        """The page asks this before a download, because a browser does not show why a download was refused."""
        return self._told((await self._backup()).left_out)

    async def _download(self, request: web.Request) -> web.StreamResponse:
        pieces = (await self._backup()).pieces()

        def give_up(error: Exception) -> None:
            log.warning("backup: %s", error)
            pieces.close()

        return await send_zip(request, "bluff-backup.zip", pieces, give_up)

    async def _restore(self, request: web.Request) -> web.Response:
        try:
            if self._restoring.locked():
                raise Refused(say("another restore is under way; wait for it to end"))
            async with self._restoring:
                file = await self._received(request)
                return self._told(await asyncio.to_thread(self._restore_and_close, file))
        except Refused as refusal:
            raise web.HTTPBadRequest(text=self._words(say("Nothing was restored: {why}.", why=refusal.why))) from None

    def _restore_and_close(self, file: IO[bytes]) -> list[Phrase]:
        """The thread closes the file, so that the restore goes on if the phone hangs up."""
        with file:
            return restore(self._folder, file)

    async def _received(self, request: web.Request) -> IO[bytes]:
        """The upload, in a file with no name. That is in the state folder, because /tmp may be memory."""
        check_size(0, request.content_length or 0)
        try:
            check_room(self._folder, request.content_length or 0)
            file = tempfile.TemporaryFile(dir=self._folder)  # noqa: SIM115
            try:
                while piece := await asyncio.wait_for(request.content.read(PIECE), STALL_SECONDS):
                    check_size(0, file.tell() + len(piece))
                    check_room(self._folder, len(piece))
                    await asyncio.to_thread(file.write, piece)
                file.flush()
            except BaseException:
                file.close()
                raise
        except (TimeoutError, ConnectionError):
            raise Refused(say("the file did not arrive; send it again")) from None
        except OSError as error:
            words = say("the games here cannot be changed ({error}); check the disk and your rights", error=str(error))
            raise Refused(words) from None
        return file
