"""Answers that a browser saves as a file."""

import asyncio
from collections.abc import Callable, Iterator

from aiohttp import web

from companion.rules.phrase import Refused


def attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}


async def send_zip(
    request: web.Request, name: str, pieces: Iterator[bytes], on_failure: Callable[[Exception], None] = lambda _: None
) -> web.StreamResponse:
    """Sends the pieces as another thread makes them."""
    response = web.StreamResponse(headers=attachment(name) | {"Content-Type": "application/zip"})
    await response.prepare(request)
    try:
        while request.method == "GET" and (piece := await asyncio.to_thread(next, pieces, b"")):
            await response.write(piece)
    except (OSError, Refused) as error:  # the phone has gone, or a file has; half a ZIP must not pass for a whole one
        on_failure(error)
        if request.transport:
            request.transport.abort()
    return response
