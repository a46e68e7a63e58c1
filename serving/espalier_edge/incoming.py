"""Reads a request's token and its body, within limits. The fleet's controller uses it too."""

import base64
from collections.abc import Mapping
from contextlib import suppress

import anyio
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request


def token_in(headers: Mapping[str, str], *, basic: bool = False) -> str:
    """A bearer token; or with `basic`, also the password that a browser asks its user for."""
    scheme, _, value = headers.get("authorization", "").partition(" ")
    if basic and scheme.lower() == "basic":
        with suppress(ValueError):
            return base64.b64decode(value).decode().partition(":")[2]
    return value.strip() if scheme.lower() == "bearer" else ""


async def limited_body(request: Request, limit: int, seconds: float = 30) -> bytes:
    too_large = HTTPException(413, f"The upload is over {limit:,} bytes. Send a smaller one.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    chunks, received = [], 0
    try:
        with anyio.fail_after(seconds):
            async for chunk in request.stream():
                received += len(chunk)
                if received > limit:
                    raise too_large
                chunks.append(chunk)
    except ClientDisconnect:
        raise HTTPException(400, "The upload broke off.") from None
    except TimeoutError:
        raise HTTPException(408, f"The upload took over {seconds:g} seconds.") from None
    return b"".join(chunks)
