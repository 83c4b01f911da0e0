"""The five routes. What is logged of a request is its route, status and duration, and no more."""

import hashlib
import hmac
import logging
import time
from collections.abc import Awaitable, Callable, Mapping
from typing import TypeVar

import anyio
import msgspec
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from pii.base.errors import CancelledError, HushmarkError, InputError, RecallError
from pii.base.findings import HoldReason
from pii.detection.recall.service import wire
from pii.service.engine import Engine, Judged

T = TypeVar("T")
Handler = Callable[[Request], Awaitable[Response]]

log = logging.getLogger("hushmark.service")
_CLIENT_LEFT = 499  # only ever seen in the log
_LINGER_SECONDS = 5.0
_UNREAD = "hushmark.unread"  # in a request's ASGI scope: false once all of its body has come


def create_app(engine: Engine, key: str, workers: int = 1) -> Starlette:
    """`workers` is how many texts the engine's examiner may be given at once."""
    routes = _Routes(engine, key, workers)
    app = Starlette(
        routes=[
            Route("/health", routes.health),
            Route("/sterilize", routes.guarded(routes.sterilize), methods=["POST"]),
            Route("/rehydrate", routes.guarded(routes.rehydrate), methods=["POST"]),
            Route("/flag", routes.guarded(routes.flag), methods=["POST"]),
            Route("/scope/{id:path}", routes.guarded(routes.scope)),
        ],
        exception_handlers={HTTPException: _no_such_route},
    )
    app.router.redirect_slashes = False  # a redirect would have the text sent again
    return app


class _Routes:
    def __init__(self, engine: Engine, key: str, workers: int) -> None:
        self._engine = engine
        self._key_digest = hashlib.sha256(key.encode()).digest()
        # Apart from the default threads, so that a queue for the model holds up no other route.
        self._model = anyio.CapacityLimiter(workers)

    async def health(self, request: Request) -> Response:
        return _json({"ok": True}, headers={wire.ENGINE_HEADER: self._engine.key})

    async def sterilize(self, request: Request) -> Response:
        asked = await _body(request, wire.SterilizeRequest)
        checked = 0.0

        def pulse(share: float) -> None:
            # Nobody should wait behind a text whose sender has stopped.
            nonlocal checked
            if time.monotonic() - checked > 0.25:
                checked = time.monotonic()
                if anyio.from_thread.run(request.is_disconnected):
                    raise CancelledError

        judged = await anyio.to_thread.run_sync(
            self._engine.sterilize, asked, pulse, limiter=self._model
        )
        if judged.holds:
            return _json(_refusal(judged, wire.REVIEW_HEADER in request.headers), 422)
        return _json(judged.result)

    async def rehydrate(self, request: Request) -> Response:
        asked = await _body(request, wire.RehydrateRequest)
        try:
            restored = await anyio.to_thread.run_sync(
                self._engine.rehydrate, asked.text, asked.scope
            )
        except InputError as error:
            raise HTTPException(413, str(error)) from None
        return _json(restored)

    async def flag(self, request: Request) -> Response:
        asked = await _body(request, wire.TextRequest)
        counts = await anyio.to_thread.run_sync(self._engine.flag, asked.text)
        return _json({"flagged": bool(counts), "counts": dict(counts)})

    async def scope(self, request: Request) -> Response:
        scope = request.path_params["id"]
        issued = await anyio.to_thread.run_sync(self._engine.issued, scope)
        tokens = [{"token": i.token, "type": i.type, "created": i.created} for i in issued]
        return _json({"scope": scope, "tokens": tokens})

    def guarded(self, handler: Handler) -> Handler:
        async def guard(request: Request) -> Response:
            began = time.monotonic()
            if self._has_key(request):
                response = await _answered(handler, request)
            else:
                challenge = {"WWW-Authenticate": "Bearer"}
                response = _json({"error": "the key is missing or wrong"}, 401, challenge)
            # Not the path: a scope may be named after a client.
            seconds = time.monotonic() - began
            log.info("/%s %d %.2f s", handler.__name__, response.status_code, seconds)
            return response

        return guard

    def _has_key(self, request: Request) -> bool:
        scheme, _, key = request.headers.get("authorization", "").partition(" ")
        # Digests have one length, so the time taken does not even tell the key's.
        digest = hashlib.sha256(key.strip().encode()).digest()
        return hmac.compare_digest(digest, self._key_digest) and scheme.lower() == "bearer"


async def _answered(handler: Handler, request: Request) -> Response:
    try:
        return await handler(request)
    except HTTPException as error:
        return _json({"error": error.detail}, error.status_code)
    except CancelledError:
        return Response(status_code=_CLIENT_LEFT)
    except RecallError as error:
        log.error("%s", error)
        return _json({"error": "the recall pass failed"}, 502)
    except Exception as error:
        # The message of any error but our own could quote the text.
        log.error("%s", error if isinstance(error, HushmarkError) else type(error).__name__)
        return _json({"error": "the service failed; its log says why"}, 500)


async def _body(request: Request, type: type[T]) -> T:
    too_large = HTTPException(413, f"the body is larger than {wire.MAX_BODY_BYTES >> 20} MiB")
    if int(request.headers.get("content-length", 0)) > wire.MAX_BODY_BYTES:
        raise too_large
    body = bytearray()
    while request.scope.get(_UNREAD, True):
        message = await request.receive()
        if message["type"] == "http.disconnect":
            raise CancelledError
        request.scope[_UNREAD] = message.get("more_body", False)
        body += message.get("body", b"")
        if len(body) > wire.MAX_BODY_BYTES:
            raise too_large
    try:
        return msgspec.json.decode(body, type=type)
    except msgspec.ValidationError as error:
        raise HTTPException(400, f"the body is not a valid request: {error}") from None
    except (ValueError, RecursionError):
        raise HTTPException(400, "the body is not JSON in UTF-8") from None


def _refusal(judged: Judged, for_review: bool) -> wire.Refusal:
    reason = min((hold.reason for hold in judged.holds), key=list(HoldReason).index)
    held = wire.Held(judged.result, judged.holds) if for_review else None
    return wire.Refusal(f"quarantined: {reason}", reason, held)


async def _no_such_route(request: Request, error: Exception) -> Response:
    return _json({"error": "there is no such route"}, 404)


class _EarlyResponse(Response):
    """Goes out at once, but ends only when the body of the request has passed.

    A connection that closes on unread data is reset, and its client never sees the status.
    """

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        status, headers = self.status_code, self.raw_headers
        await send({"type": "http.response.start", "status": status, "headers": headers})
        await send({"type": "http.response.body", "body": self.body, "more_body": True})
        with anyio.move_on_after(_LINGER_SECONDS):
            while scope.get(_UNREAD, True) and (await receive()).get("more_body"):
                pass
        await send({"type": "http.response.body"})


def _json(body: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    kind = Response if status == 200 else _EarlyResponse
    return kind(msgspec.json.encode(body), status, headers, "application/json")
