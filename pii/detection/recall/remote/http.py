"""Requests to a server: a few at a time, each with a deadline, and stoppable at any moment.

They run on an event loop in the calling thread. So a hanging request can be abandoned at once,
and the result cache is never used from another thread.
"""

import asyncio
import ssl
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, TypeVar

import msgspec

from pii.base.errors import HushmarkError, InputError, ItemError, RecallError
from pii.detection.examiner import Context
from pii.detection.recall.remote.setup import Setup

if TYPE_CHECKING:
    import httpx

T = TypeVar("T")
Question = TypeVar("Question")
Pulse = Callable[[float], None]

# The waits after a 429 or 503 that names none.
RETRY_SECONDS = (1.0, 2.0, 4.0, 8.0)
_LONGEST_RETRY_SECONDS = 30.0
_CONNECT_SECONDS = 15.0
_PULSE_SECONDS = 0.2
_MAX_REPLY_BYTES = 16 << 20
_SILENT = b"the server does not answer"
_MEANINGS = {
    401: "the key is missing or wrong",
    403: "the key is not allowed to do this",
    404: "it knows no such route or model",
    413: "the request is too large for it",
    429: "it stayed too busy",
    502: "its model failed",
    503: "it stayed unavailable",
}


class NoAnswerError(RecallError):
    """The server is down or hangs, so other requests would fare no better."""


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes = field(repr=False)
    headers: Mapping[str, str] = field(repr=False)

    @property
    def refusal(self) -> str:
        """In our own words, since a server's may quote the text or the key."""
        is_redirect = 300 <= self.status < 400
        meaning = "a redirect, which is not followed" if is_redirect else _MEANINGS.get(self.status)
        return f"HTTP {self.status}: {meaning}" if meaning else f"HTTP {self.status}"


@dataclass(frozen=True)
class Server:
    setup: Setup
    key: str = field(repr=False)
    timeout: float
    concurrency: int = 1

    def __str__(self) -> str:
        return f"The {self.setup.remote.noun} at {self.setup.address}"

    def look_up(self, route: str, pulse: Pulse) -> Reply:
        """A GET that a server answers without any work."""
        seconds = min(self.timeout, _CONNECT_SECONDS)
        return self.ask_all([route], lambda link, _: link.send(route, seconds=seconds), pulse)[0]

    def ask_all(
        self,
        questions: Sequence[Question],
        ask: Callable[["Link", Question], Awaitable[T]],
        pulse: Pulse,
    ) -> list[T]:
        """Each answer, in order. After a RecallError nothing new is begun, but what is under way
        may finish."""
        loop = asyncio.new_event_loop()
        try:
            return loop.run_until_complete(self._ask_all(questions, ask, pulse))
        finally:
            loop.run_until_complete(loop.shutdown_asyncgens())
            loop.close()  # unlike asyncio.run, this does not wait for a name look-up that hangs

    async def _ask_all(
        self,
        questions: Sequence[Question],
        ask: Callable[["Link", Question], Awaitable[T]],
        pulse: Pulse,
    ) -> list[T]:
        link, waiting = Link(self), enumerate(questions)
        answers: dict[int, T] = {}
        failures: list[HushmarkError] = []

        async def work() -> None:
            for number, question in waiting:
                if any(isinstance(failure, RecallError) for failure in failures):
                    return
                try:
                    answers[number] = await ask(link, question)
                except (RecallError, ItemError) as failure:
                    failures.append(failure)
                await asyncio.sleep(0)  # answers from the cache would never let the pulse in

        workers = [asyncio.create_task(work()) for _ in range(self.concurrency)]
        try:
            while not all(worker.done() for worker in workers):
                pulse(len(answers) / max(len(questions), 1))
                done, _ = await asyncio.wait(workers, timeout=_PULSE_SECONDS)
                for worker in done:
                    worker.result()
        finally:
            for worker in workers:
                worker.cancel()
            await asyncio.gather(*workers, return_exceptions=True)
            await link.close()
        if failures:
            raise min(failures, key=lambda failure: isinstance(failure, ItemError))
        return [answers[number] for number in range(len(questions))]


class Link:
    """The connections of one call. None is opened until a request needs it."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self._client: httpx.AsyncClient | None = None

    async def send(
        self,
        route: str,
        body: object = None,
        headers: Mapping[str, str] | None = None,
        seconds: float | None = None,
    ) -> Reply:
        """A POST of the body as JSON, or without one a GET. A busy server is asked again."""
        waits = iter(RETRY_SECONDS)
        while True:
            reply = await self._send_once(route, body, headers, seconds or self.server.timeout)
            if reply.status not in (429, 503) or (wait := next(waits, None)) is None:
                return reply
            asked = reply.headers.get("retry-after", "")
            wait = float(asked) if asked.isdecimal() else wait
            await asyncio.sleep(min(wait, _LONGEST_RETRY_SECONDS))

    async def close(self) -> None:
        if self._client:
            await self._client.aclose()

    async def _send_once(
        self, route: str, body: object, headers: Mapping[str, str] | None, seconds: float
    ) -> Reply:
        import httpx

        client, server = self._open(), self.server
        method, content = ("GET", None) if body is None else ("POST", msgspec.json.encode(body))
        url = server.setup.address.url(route)
        try:
            # One deadline for the whole reply, which a server that trickles cannot stretch.
            async with (
                asyncio.timeout(seconds),
                client.stream(method, url, content=content, headers=headers) as response,
            ):
                received = bytearray()
                async for part in response.aiter_bytes():
                    received += part
                    if len(received) > _MAX_REPLY_BYTES:
                        raise RecallError(f"{server} sent a reply that is far too long.")
                return Reply(response.status_code, bytes(received), response.headers)
        except TimeoutError:
            raise NoAnswerError(f"{server} gave no answer in {seconds:g} s.") from None
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            untrusted = "CERTIFICATE_VERIFY_FAILED" in str(error)
            advice = "Its certificate is not trusted." if untrusted else "Is it running?"
            raise NoAnswerError(f"{server} cannot be reached. {advice}") from None
        except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError) as error:
            raise RecallError(f"{server} gave no whole answer ({type(error).__name__}).") from None

    def _open(self) -> "httpx.AsyncClient":
        import httpx

        if self._client is None:
            address, key = self.server.setup.address, self.server.key
            headers = {"Content-Type": "application/json"}
            try:
                self._client = httpx.AsyncClient(
                    headers=headers | ({"Authorization": f"Bearer {key}"} if key else {}),
                    auth=None if key else address.login,
                    timeout=httpx.Timeout(None, connect=_CONNECT_SECONDS),
                    follow_redirects=False,
                    trust_env=not address.is_loopback,  # that is where proxies come from
                    verify=_certificates(),
                )
            except (ImportError, ValueError, httpx.InvalidURL):
                raise InputError(
                    "The proxy that the environment names is not an HTTP proxy. "
                    "Unset ALL_PROXY, HTTP_PROXY and HTTPS_PROXY, or correct them."
                ) from None
        return self._client


async def once(context: Context, key: bytes, ask: Callable[[], Awaitable[T]], type: type[T]) -> T:
    """A request's result. One that has finished, or has just failed, is not sent again."""
    if cached := context.cache.get([key]):
        return msgspec.msgpack.decode(cached[key], type=type)
    if failure := context.failures.get(key) or context.failures.get(_SILENT):
        raise failure
    try:
        result = await ask()
    except (RecallError, ItemError) as error:
        context.failures[_SILENT if isinstance(error, NoAnswerError) else key] = error
        raise
    context.cache.put({key: msgspec.msgpack.encode(result)})
    return result


@cache
def _certificates() -> ssl.SSLContext:
    import httpx

    certificates = httpx.create_ssl_context()
    certificates.load_default_certs()  # a company's own authority is in the system's store
    return certificates
