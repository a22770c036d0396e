"""The route by which a phone tells the referee what time it is. `store/clock.py` says why."""

from collections.abc import Callable

from aiohttp import web

HearTime = Callable[[str, float], None]  # it is given the phone's address, and the seconds since 1970
YEAR_2200 = 7_258_118_400


def time_route(hear: HearTime) -> web.RouteDef:
    async def take(request: web.Request) -> web.Response:
        seconds = request.query.get("now", "")
        if not (seconds.isascii() and seconds.isdigit() and len(seconds) < 12 and int(seconds) < YEAR_2200):
            raise web.HTTPBadRequest(text="`now` is the number of seconds since 1970.")
        hear(request.remote or "", int(seconds))
        return web.Response(status=204)

    return web.post("/time", take)
