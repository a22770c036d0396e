"""The page's own files, and its words in each language."""

import json
from functools import partial
from pathlib import Path

from aiohttp import web

from companion.language import catalogue, languages
from companion.web import upload_limits
from companion.web.guard import role_of
from companion.web.roles import Role

STATIC = Path(__file__).parent / "static"
KINDS = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".mp4": "video/mp4",
}


def files_under(folder: Path) -> dict[str, Path]:
    return {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.suffix in KINDS}


def file_routes(folder: Path, also: tuple[str, ...] = (), index: str = "index.html") -> list[web.RouteDef]:
    """Routes for the files that are under the folder at the start, and `also` for those of the phone's page.

    No path from a request ever reaches the disk.
    """
    files = {name: STATIC / name for name in also} | files_under(folder)

    async def serve(request: web.Request) -> web.Response:
        path = files.get(request.match_info.get("name", index))
        if path is None:
            raise web.HTTPNotFound
        charset = None if path.suffix == ".mp4" else "utf-8"
        return _packed(web.Response(body=path.read_bytes(), content_type=KINDS[path.suffix], charset=charset))

    made = web.get("/static/limits.js", _limits), web.get("/static/role.js", _role)
    return [web.get("/", serve), *made, web.get("/static/{name:.+}", serve)]


def _packed(response: web.Response) -> web.Response:
    response.enable_compression()
    return response


async def _limits(_: web.Request) -> web.Response:
    return web.Response(text=upload_limits.SCRIPT, content_type=KINDS[".js"])


async def _role(request: web.Request) -> web.Response:
    """Tells a page whose it is before it draws anything. That only hides controls; the guard does the refusing."""
    role = role_of(request)
    flags = f"isHost = {json.dumps(role is Role.HOST)}, isTv = {json.dumps(role is Role.WATCHER)}"
    return web.Response(text=f"export const {flags};\n", content_type=KINDS[".js"])


async def words(request: web.Request) -> web.Response:
    language = request.match_info["language"]
    if language not in languages():
        raise web.HTTPNotFound
    entries = getattr(catalogue(language, "page"), "_catalog", {})  # gettext has no public way to list them
    known = {english: translated for english, translated in entries.items() if english}
    return _packed(web.json_response(known, dumps=partial(json.dumps, ensure_ascii=False, separators=(",", ":"))))


async def add_slash(request: web.Request) -> web.Response:
    raise web.HTTPFound(request.rel_url.with_path(request.path + "/").with_query(request.query))
