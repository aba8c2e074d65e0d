"""The review page's own routes, which are private: its files, and the diagrams of a file as they are found."""

import json
import logging
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import cache
from pathlib import Path
from string import Template
from typing import get_args

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, Response, StreamingResponse

from undiagram.apps.web.bodies import Parsed
from undiagram.apps.web.guard import failure, refusal
from undiagram.diagram.constituents import Shape
from undiagram.diagram.kind import KINDS
from undiagram.diagram.relationships import Marker
from undiagram.documents import diagrams_in
from undiagram.errors import InputError, one_line
from undiagram.formats import SUFFIXES
from undiagram.sources import INPUT_SUFFIXES, SOURCE_SUFFIXES
from undiagram.weight_folders import Weights

_PAGE = Path(__file__).parent / "page"
# Not left to the system's table, which on Windows can call a script plain text.
_MEDIA_TYPES = {".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css"}


def _options(names: Iterable[str]) -> str:
    return "".join(f"<option>{name}</option>" for name in names)


def _html() -> str:
    return Template((_PAGE / "index.html").read_text("utf-8")).substitute(
        formats="".join(f'<option data-suffix="{suffix}">{name}</option>' for name, suffix in SUFFIXES.items()),
        kinds=_options(KINDS),
        shapes=_options(get_args(Shape)),
        markers=_options(get_args(Marker)),
        inputs=",".join(sorted(INPUT_SUFFIXES)),
        sources=",".join(sorted(SOURCE_SUFFIXES)),
    )


@cache
def _files() -> dict[str, bytes]:
    files = {path.relative_to(_PAGE).as_posix(): path.read_bytes() for path in _PAGE.rglob("*.*")}
    with zipfile.ZipFile(_PAGE / "vendor/mermaid.zip") as archive:
        files |= {f"mermaid/{name}": archive.read(name) for name in archive.namelist()}
    return {name: content for name, content in files.items() if Path(name).suffix in _MEDIA_TYPES}


def _lines(content: bytes, weights: Weights) -> Iterator[str]:
    """A line of JSON for each diagram. A last line with a ``detail`` tells what could not be read."""
    cause = "no diagram was found"
    try:
        with closing(diagrams_in(content, "picture", weights=weights)) as diagrams:
            for found in diagrams:
                cause = ""
                place = {"tag": found.tag, "label": found.label}
                yield json.dumps(Parsed.of(found.diagram).model_dump() | place) + "\n"
    except InputError as error:
        cause = one_line(str(error))
    except Exception as error:  # the reply has begun, so the page can only be told this way
        logging.getLogger("uvicorn.error").exception("A file could not be read")
        cause = failure(error)
    if cause:
        yield json.dumps({"detail": cause}) + "\n"


def router(weights: Weights) -> APIRouter:
    routes, html = APIRouter(include_in_schema=False), _html()

    @routes.get("/")
    async def page() -> Response:
        return HTMLResponse(html)

    @routes.post("/page/diagrams")
    async def diagrams(request: Request) -> Response:
        return StreamingResponse(_lines(await request.body(), weights), media_type="application/x-ndjson")

    @routes.get("/page/{name:path}")
    async def page_file(name: str) -> Response:
        if name not in _files():
            return refusal(404, "Not Found")
        return Response(_files()[name], media_type=_MEDIA_TYPES[Path(name).suffix])

    return routes
