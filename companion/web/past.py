"""The routes for past games. The work is done in other threads, so that live views never wait for the disk."""

import asyncio
from collections.abc import Callable
from dataclasses import asdict

from aiohttp import web

from companion.messages.inputs import GameDeleted, Input
from companion.messages.view import Phase, View
from companion.rules.phrase import say
from companion.store import exports
from companion.store.history import History, PastGame
from companion.web.presenting import Json, Presenter, players_json

GAMES_ON_A_PAGE = 20
GAME = "/games/{game:[0-9]{1,12}}"


def _download(text: str, name: str, kind: str) -> web.Response:
    return web.Response(text=text, content_type=kind, headers={"Content-Disposition": f'attachment; filename="{name}"'})


class Past:
    def __init__(self, newest_view: Callable[[], View], history: History, post: Callable[[Input], None]) -> None:
        self._view, self._history, self._post = newest_view, history, post
        self._reading_everything = asyncio.Lock()

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/games", self._list),
            web.get("/games.csv", self._all_as_csv),
            web.get("/standings", self._standings),
            web.get(GAME, self._replay),
            web.get(GAME + ".txt", self._as_notation),
            web.get(GAME + ".csv", self._as_csv),
            web.delete(GAME, self._delete),
        ]

    async def _game(self, request: web.Request) -> PastGame:
        return await asyncio.to_thread(self._history.game, int(request.match_info["game"]))

    def _summary(self, game: PastGame) -> Json:
        now = game.record.game
        title = Presenter(self._view().language).words(now.rules.title)
        about = {"number": game.number, "started": game.started, "title": title, "winner": now.winner}
        return about | {"players": [player.name for player in now.players], "round_count": len(game.record.rounds)}

    async def _list(self, request: web.Request) -> web.Response:
        before = request.query.get("before", "0")
        if not (before.isascii() and before.isdigit() and len(before) < 13):
            raise web.HTTPBadRequest(text="`before` is the number of a game.")
        games = await asyncio.to_thread(self._history.games, GAMES_ON_A_PAGE + 1, int(before))
        page = [self._summary(game) for game in games[:GAMES_ON_A_PAGE]]
        return web.json_response({"games": page, "more": len(games) > GAMES_ON_A_PAGE})

    async def _replay(self, request: web.Request) -> web.Response:
        game, view = await self._game(request), self._view()
        rounds = [
            Presenter(view.language).round(game.record, each, not view.dice_are_secret) for each in game.record.rounds
        ]
        return web.json_response(
            self._summary(game) | {"start": players_json(game.record.setup.players), "rounds": rounds}
        )

    async def _standings(self, _: web.Request) -> web.Response:
        async with self._reading_everything:
            return web.json_response([asdict(row) for row in await asyncio.to_thread(self._history.standings)])

    async def _as_notation(self, request: web.Request) -> web.Response:
        game = await self._game(request)
        return _download(exports.as_notation(game), f"bluff-{game.number}.txt", "text/plain")

    async def _as_csv(self, request: web.Request) -> web.Response:
        game = await self._game(request)
        return _download(exports.as_csv([game]), f"bluff-{game.number}.csv", "text/csv")

    async def _all_as_csv(self, _: web.Request) -> web.Response:
        async with self._reading_everything:
            text = await asyncio.to_thread(exports.as_csv, self._history.every_game())
        return _download(text, "bluff.csv", "text/csv")

    async def _delete(self, request: web.Request) -> web.Response:
        number, view = int(request.match_info["game"]), self._view()
        if number == view.game and view.phase not in (Phase.WON, Phase.RESUME):
            refusal = say("This game is being played: finish it, or start a new one")
            raise web.HTTPConflict(text=Presenter(view.language).words(refusal))
        await asyncio.to_thread(self._history.delete, number)
        self._post(GameDeleted(number))
        return web.Response(status=204)
