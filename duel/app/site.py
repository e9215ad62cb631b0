"""Puts the app together: a page for each screen, their files, and the endpoints, behind guards."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, closing
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from duel import __version__
from duel.app.calls import Calls
from duel.app.forms import duel_form, labels_of
from duel.app.guards import LOOPBACK_NAMES, Guards
from duel.app.screens import SCREENS, Screen
from duel.app.workers import Workers
from duel.output import web

_FOLDERS = {"static": Path(__file__).with_name("static"), "shared": Path(web.__file__).parent}
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def make_site(
    hosts: Collection[str] = LOOPBACK_NAMES,
    token: str | None = None,
    workers: Workers | None = None,
) -> ASGIApp:
    """Return the app. It closes its workers at its end, and starts its own if given none."""
    for screen in SCREENS.values():
        screen.endpoints()  # which loads them
    pages = {f"/{name}": _page(screen) for name, screen in SCREENS.items()}
    pages["/"] = next(iter(pages.values()))
    files = {
        f"/{prefix}/{path.name}": path
        for prefix, folder in _FOLDERS.items()
        for path in folder.iterdir()
        if path.suffix in _TYPES
    }

    async def get(request: Request) -> Response:
        """Only what is listed above is served, so no address can name another file."""
        if path := files.get(request.url.path):
            return FileResponse(path, media_type=_TYPES[path.suffix])
        return HTMLResponse(pages[request.url.path])

    @asynccontextmanager
    async def with_workers(app: Starlette) -> AsyncIterator[dict[str, Workers]]:
        with closing(workers or Workers()) as running:
            yield {"workers": running}

    routes = [
        Route("/api/{screen}/{endpoint}", Calls(), methods=["POST"]),
        *(Route(address, get) for address in (*pages, *files)),
    ]
    return Guards(Starlette(routes=routes, lifespan=with_workers), hosts, token)


def _page(screen: Screen) -> str:
    templates = Environment(
        loader=PackageLoader("duel.app", ""), autoescape=True, undefined=StrictUndefined
    )
    return templates.get_template("shell.html.jinja").render(
        screen=screen,
        screens=SCREENS.values(),
        styled=(_FOLDERS["static"] / f"{screen.name}.css").exists(),
        form=duel_form(),
        controls=labels_of(screen.controls()),
        version=__version__,
    )
