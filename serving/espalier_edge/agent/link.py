"""HTTP to a fleet's controller, for devices and for operators."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

import urllib3

from espalier_edge.errors import InputError
from espalier_edge.listening import is_loopback


class LinkError(OSError):
    """`status` is None if there was no answer."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class Link:
    def __init__(self, url: str, token: str, authority: str | None = None) -> None:
        parts = urlsplit(url)
        if not (parts.scheme == "https" or (parts.scheme == "http" and is_loopback(parts.hostname or ""))):
            raise InputError(f"The controller's address, {url}, must start with https://, unless it is on loopback.")
        self.url, self._headers = url.rstrip("/"), {"Authorization": f"Bearer {token}"}
        try:
            context = ssl.create_default_context(cadata=authority) if parts.scheme == "https" else None
        except (ssl.SSLError, ValueError) as error:
            raise InputError(f"The controller's certificate authority is not in PEM form ({error}).") from error
        retries = urllib3.Retry(1, redirect=False, respect_retry_after_header=False)
        self._pool = urllib3.PoolManager(
            timeout=urllib3.Timeout(connect=10, read=60), retries=retries, ssl_context=context
        )

    @contextmanager
    def opened(
        self, method: str, path: str, headers: dict[str, str] | None = None, **content: Any
    ) -> Iterator[urllib3.BaseHTTPResponse]:
        try:
            all_headers = self._headers | (headers or {})
            with self._pool.request(
                method, self.url + path, headers=all_headers, preload_content=False, redirect=False, **content
            ) as reply:
                if reply.status >= 300:
                    detail = reply.read(2000).decode(errors="replace").removeprefix('{"detail":"').removesuffix('"}')
                    raise LinkError(f"{self.url} answered {reply.status}: {detail}", reply.status)
                yield reply
        except urllib3.exceptions.HTTPError as error:
            raise LinkError(f"{self.url} cannot be reached ({getattr(error, 'reason', error)})") from error

    def ask(self, method: str, path: str, **content: Any) -> Any:
        with self.opened(method, path, **content) as reply:
            return reply.json()
