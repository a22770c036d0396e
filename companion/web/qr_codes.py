"""An address as a QR code, for a page to show."""

import io
from collections.abc import Callable

import segno
from aiohttp import web


def qr_code_route(path: str, address: Callable[[web.Request], str | None]) -> web.RouteDef:
    async def serve(request: web.Request) -> web.Response:
        reachable = address(request)
        if reachable is None:
            raise web.HTTPNotFound
        picture = io.BytesIO()
        segno.make_qr(reachable, error="L").save(picture, kind="svg", light="#fff", border=3, omitsize=True)
        return web.Response(body=picture.getvalue(), content_type="image/svg+xml")

    return web.get(path, serve)
