"""Version 1 of the API. Later releases may add to it, and must keep what is here."""

from contextlib import closing
from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import PlainTextResponse, Response

from undiagram import formats
from undiagram.answering.asking import Asker
from undiagram.apps.ask_command import as_json
from undiagram.apps.web.bodies import Export, Parsed, Question, Refusal
from undiagram.choice import Choice, chosen_diagram
from undiagram.diagram.kind import Kind
from undiagram.documents import diagrams_in
from undiagram.errors import InputError
from undiagram.weight_folders import Weights

PREFIX = "/api/v1"
_FILE_BODY = {"requestBody": {"required": True, "content": {"application/octet-stream": {}}}}
_Which = Annotated[str | None, Query(description="One diagram of several: its page, as in 3, or 3.2 for the second.")]
_Kind = Annotated[Kind | None, Query(description="Read it as this kind of diagram, whatever it looks like.")]


def _parsed(content: bytes, which: str | None, kind: Kind | None, weights: Weights) -> Parsed:
    if not (choice := Choice() if which is None else Choice.read(which)):
        raise InputError("diagram: expected a page such as 3, or a page and a number such as 3.2")
    damage: list[str] = []
    with closing(diagrams_in(content, "picture", pages=choice.pages, weights=weights, kind=kind)) as diagrams:
        diagram = chosen_diagram(diagrams, "picture", choice, damage.append, mark="?diagram=")
    parsed = Parsed.of(diagram)
    if damage:
        parsed.damage = damage[0]
    return parsed


def router(weights: Weights) -> APIRouter:
    api = APIRouter(prefix=PREFIX, responses={"default": {"model": Refusal, "description": "A refusal."}})

    @api.post("/parse", openapi_extra=_FILE_BODY, response_model_exclude_unset=True)
    async def parse(request: Request, diagram: _Which = None, kind: _Kind = None) -> Parsed:
        """The diagram in any file that `undiagram parse` reads. The body is that file."""
        return await run_in_threadpool(_parsed, await request.body(), diagram, kind, weights)

    @api.post("/export", response_class=PlainTextResponse)
    def export(body: Export) -> str:
        """The diagram in one format."""
        if body.format not in formats.SUFFIXES:
            raise InputError(f"format: choose from {', '.join(formats.SUFFIXES)}")
        diagram = body.checked_diagram()
        return formats.render(body.format, diagram, body.checked_jpeg(diagram.canvas))

    @api.post("/ask")
    def ask(body: Question) -> Response:
        """The reasoner's answer, as `undiagram ask --json` prints it."""
        answer = body.checked_diagram()._put_to(Asker(weights=weights), body.question, body.choices)
        return Response(as_json(answer), media_type="application/json")

    return api
