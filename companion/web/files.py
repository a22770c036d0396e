"""The page's own files, and its words in each language."""

from pathlib import Path

from aiohttp import web

from companion.language import catalogue, languages
from companion.web import upload_limits

STATIC = Path(__file__).parent / "static"
KINDS = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def file_routes(folder: Path, also: tuple[Path, ...] = ()) -> list[web.RouteDef]:
    """Routes for the files that are in the folder at the start. No path from a request ever reaches the disk."""
    files = {path.name: path for path in (*also, *folder.iterdir()) if path.suffix in KINDS}

    async def serve(request: web.Request) -> web.Response:
        path = files.get(request.match_info.get("name", "index.html"))
        if path is None:
            raise web.HTTPNotFound
        return web.Response(body=path.read_bytes(), content_type=KINDS[path.suffix], charset="utf-8")

    return [web.get("/", serve), web.get("/static/limits.js", _limits), web.get("/static/{name}", serve)]


async def _limits(_: web.Request) -> web.Response:
    return web.Response(text=upload_limits.SCRIPT, content_type=KINDS[".js"])


async def words(request: web.Request) -> web.Response:
    language = request.match_info["language"]
    if language not in languages():
        raise web.HTTPNotFound
    entries = getattr(catalogue(language, "page"), "_catalog", {})  # gettext has no public way to list them
    return web.json_response({english: translated for english, translated in entries.items() if english})


async def add_slash(request: web.Request) -> web.Response:
    raise web.HTTPFound(request.rel_url.with_path(request.path + "/").with_query(request.query))
