"""Runs an endpoint, and answers in lines of JSON: any progress, then a result or an error.

A browser cancels by closing the connection.
"""

import asyncio
import inspect
import json
import logging
from collections.abc import Callable
from typing import Any

from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import Receive, Scope, Send

from duel.app.request import MOST_UPLOAD_BYTES, RequestData
from duel.app.screens import SCREENS
from duel.app.terms import ScreenTerms
from duel.app.workers import Workers
from duel.core.errors import DuelError, ProofError
from duel.core.memory import OUT_OF_MEMORY, ran_out_of_memory
from duel.output.documents import json_text

MOST_IN_FLIGHT = 48
MOST_BODY_BYTES = MOST_UPLOAD_BYTES * 3 // 2  # an upload grows by a third in base 64
MOST_BYTES_IN_FLIGHT = 4 * MOST_BODY_BYTES
_BODY_SECONDS = 120
_BUSY = "The app is busy with other work. Try again in a moment."
_FAULT = "duel failed here, through no fault of yours. The window that runs it has the details."


class _RefusedError(Exception):
    """A request that reaches no endpoint. Its arguments are a message and an HTTP status."""


class Calls:
    """The ASGI app behind /api/{screen}/{endpoint}."""

    def __init__(self) -> None:
        self._in_flight: dict[Request, int] = {}  # the bytes that each has sent

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        try:
            endpoint, data = _endpoint(request), await self._read(request)
        except _RefusedError as refusal:
            refused: Response = PlainTextResponse(*refusal.args)
            await refused(scope, receive, send)
        except ClientDisconnect:
            pass
        else:
            terms = ScreenTerms(SCREENS[request.path_params["screen"]].all_controls())
            await _answer(endpoint, data, terms, request.state.workers, receive, send)
        finally:
            self._in_flight.pop(request, None)

    async def _read(self, request: Request) -> RequestData:
        if len(self._in_flight) >= MOST_IN_FLIGHT:
            raise _RefusedError(_BUSY, 503)
        # A page of another site cannot send this type without asking leave, which we never give.
        if request.headers.get("content-type", "").partition(";")[0] != "application/json":
            raise _RefusedError("Send application/json.", 415)
        body = bytearray()
        self._in_flight[request] = 0
        declared = int(request.headers.get("content-length", 0))
        try:
            async with asyncio.timeout(_BODY_SECONDS):
                async for chunk in request.stream():
                    body += chunk
                    self._in_flight[request] = len(body)
                    if max(declared, len(body)) > MOST_BODY_BYTES:
                        most = MOST_UPLOAD_BYTES // 10**6
                        raise _RefusedError(f"That is too large. The most is {most} MB.", 413)
                    if sum(self._in_flight.values()) > MOST_BYTES_IN_FLIGHT:
                        raise _RefusedError(_BUSY, 503)
            data = json.loads(body)
        except TimeoutError:
            raise _RefusedError("That took too long to arrive. Send it again.", 408) from None
        except (ValueError, RecursionError):
            data = None
        if not isinstance(data, dict):
            raise _RefusedError("Send one JSON object.", 400)
        return RequestData(data)


def _endpoint(request: Request) -> Callable[..., Any]:
    screen = SCREENS.get(request.path_params["screen"])
    endpoint = screen.endpoints().get(request.path_params["endpoint"]) if screen else None
    if endpoint is None:
        raise _RefusedError("There is no such question.", 404)
    return endpoint


async def _answer(
    endpoint: Callable[..., Any],
    request: RequestData,
    terms: ScreenTerms,
    workers: Workers,
    receive: Receive,
    send: Send,
) -> None:
    loop = asyncio.get_running_loop()
    lines: asyncio.Queue[tuple[str, bool]] = asyncio.Queue()  # each, and whether more follow

    def tell(status: str) -> None:
        loop.call_soon_threadsafe(lines.put_nowait, (json_text({"progress": status}), True))

    async def work(function: Callable[..., Any], *arguments: Any, topic: Any = None) -> Any:
        about = hash(repr(request.data.get("rules")) if topic is None else topic)
        return await workers.run(function, *arguments, topic=about, tell=tell)

    async def compute() -> None:
        try:
            here = inspect.iscoroutinefunction(endpoint)
            result = await (endpoint(request, work) if here else work(endpoint, request))
            line = json_text({"result": terms.result(result)})
        except DuelError as error:
            line = json_text(terms.error(error, request.changed_rules()))
        except ProofError as error:
            line = json_text({"error": str(error), "field": ""})
        except Exception as error:
            if not (no_memory := ran_out_of_memory(error)):
                logging.getLogger(__name__).exception("A request failed.")
            line = json_text({"error": OUT_OF_MEMORY if no_memory else _FAULT, "field": ""})
        lines.put_nowait((line, False))

    async def watch() -> None:
        await receive()  # the body has been read, so only a disconnection is left to come
        lines.put_nowait(("", False))

    tasks = [asyncio.create_task(compute()), asyncio.create_task(watch())]
    try:
        headers = [(b"content-type", b"application/x-ndjson")]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        more = True
        while more:
            line, more = await lines.get()
            await send({"type": "http.response.body", "body": line.encode(), "more_body": more})
    finally:
        for task in tasks:
            task.cancel()
