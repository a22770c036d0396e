"""The route that shows what mending a round would do. It changes nothing: the mending itself is a tap."""

import asyncio
import json
from collections.abc import Callable

import voluptuous as v
from aiohttp import web

from companion.game.evening import NOT_NOW
from companion.rules.phrase import Refused
from companion.view import View
from companion.web.messages import MEND
from companion.web.presenting import Presenter
from companion.web.presenting_corrections import mending_json


class Mending:
    def __init__(self, newest_view: Callable[[], View]) -> None:
        self._view = newest_view

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/rounds/{round:[0-9]{1,9}}", self._form)]

    async def _form(self, request: web.Request) -> web.Response:
        """The query's `draft` has the fields of the message `mend`, as JSON. Without it, the round is as it stands."""
        view, number = self._view(), int(request.match_info["round"])
        words = Presenter(view.language).words
        try:
            draft = MEND(json.loads(request.query["draft"])) if "draft" in request.query else None
        except (v.Invalid, ValueError, RecursionError):
            raise web.HTTPBadRequest(text="`draft` has the fields of the message `mend`, as JSON.") from None
        if view.record is None:
            raise web.HTTPNotFound(text=words(NOT_NOW))
        try:
            return web.json_response(await asyncio.to_thread(mending_json, view.record, number, draft, words))
        except Refused as refusal:
            raise web.HTTPNotFound(text=words(refusal.why)) from None
