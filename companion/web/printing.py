"""The route for the boards to print."""

import asyncio
from collections.abc import Callable

from aiohttp import web

PdfNamed = Callable[[str], bytes | None]


def printing_route(pdf_named: PdfNamed) -> web.RouteDef:
    """The PDFs are made in another thread, one at a time, so that live views and buttons do not wait for them."""
    one_at_a_time = asyncio.Lock()

    async def serve(request: web.Request) -> web.Response:
        async with one_at_a_time:
            pdf = await asyncio.to_thread(pdf_named, request.match_info["name"])
        if pdf is None:
            raise web.HTTPNotFound
        return web.Response(body=pdf, content_type="application/pdf")

    return web.get("/print/{name}", serve)
