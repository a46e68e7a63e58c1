"""Who may ask, and how many at once."""

import asyncio
import hmac
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from espalier_edge.hardware import usable_cores
from espalier_edge.incoming import token_in
from espalier_edge.listening import is_loopback
from espalier_edge.photos import PhotoError, TooManyPixelsError

MAX_UPLOAD_BYTES = 32 * 2**20

# Probes carry no token, and the page is the same for everyone.
_OPEN_PATHS = frozenset({"/", "/health", "/health/live", "/health/ready", "/v2/health/live", "/v2/health/ready"})


def refusal(path: str, status: int, message: str, headers: dict[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"error" if path.startswith("/v2") else "detail": message}, status, headers)


class Guard:
    """With no token, only this machine's own programs are answered: not a web page that its browser has open."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refused = scope["type"] == "http" and self._refusal(scope["path"], Headers(scope=scope))
        await (refused or self._app)(scope, receive, send)

    def _refusal(self, path: str, headers: Headers) -> JSONResponse | None:
        if self._token:
            if path in _OPEN_PATHS or hmac.compare_digest(token_in(headers).encode(), self._token.encode()):
                return None
            return refusal(path, 401, "Send `Authorization: Bearer TOKEN`.", {"WWW-Authenticate": "Bearer"})
        host = headers.get("host", "localhost")
        if _names_loopback(host) and headers.get("origin", f"//{host}").endswith(f"//{host}"):
            return None
        return refusal(path, 403, "Without a token, this server answers only requests made on its own machine.")


def _names_loopback(host: str) -> bool:
    try:
        return is_loopback(urlsplit(f"//{host}").hostname or "")
    except ValueError:
        return False


class Workers:
    """A bounded queue in front of the threads that decode and infer. Used from the event loop alone."""

    def __init__(self, queue: int) -> None:
        self._places = self._free = queue
        self._cores = max(2, usable_cores())
        self._pool = ThreadPoolExecutor(self._cores + 1)  # one spare, for when another waits for the interpreter

    @property
    def busy(self) -> bool:
        return self._places - self._free >= self._cores

    @contextmanager
    def place(self) -> Iterator[None]:
        """Taken before the upload is read, so that waiting uploads cannot fill the memory."""
        if not self._free:
            raise HTTPException(503, "The server is busy. Try again shortly.", {"Retry-After": "1"})
        self._free -= 1
        try:
            yield
        finally:
            self._free += 1

    async def run[Result](self, work: Callable[[], Result]) -> Result:
        try:
            return await asyncio.get_running_loop().run_in_executor(self._pool, work)
        except PhotoError as error:
            status = 413 if isinstance(error, TooManyPixelsError) else 400
            raise HTTPException(status, f"The upload cannot be used: {error}") from error
