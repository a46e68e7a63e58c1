"""The controller's HTTP interface. Handlers run on the event loop, which is the controller's one thread."""

import asyncio
import hmac
import logging
import re
import sqlite3
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Query, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse
from pydantic import BaseModel, ValidationError

from espalier_edge.agent.protocol import Hash, Remark, Report, target_of
from espalier_edge.bundle import MAX_BYTES, Bundle
from espalier_edge.errors import InputError
from espalier_edge.incoming import limited_body, token_in
from espalier_fleet.controller import Controller
from espalier_fleet.plan import Name
from espalier_fleet.records import Device, Order, Placement
from espalier_fleet.status import status_of, status_page
from espalier_fleet.storage import Store, StoreError

Revert = Callable[[str, str], str]
"""Blocks a bundle in the registry for a reason, and says what that changed."""

_MAX_JSON_BYTES = 2**16
_TICKS_PER_POLL = 6
_SECONDS_TO_UPLOAD = 600
_PAGE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"

_log = logging.getLogger(__name__)


def create_app(controller: Controller, bundles: Store, operator_token: str, revert: Revert | None = None) -> FastAPI:
    async def advance() -> None:
        controller.tick()

    async def tell_registry() -> None:
        for bundle, block in list(controller.blocks.items()):
            if revert and not block.reverted and not controller.repository.holds(bundle):
                controller.mark_reverted(bundle, await asyncio.to_thread(revert, bundle, block.reason))

    @asynccontextmanager
    async def running(_app: FastAPI) -> AsyncIterator[None]:
        tasks = [asyncio.create_task(_each_tick(controller, work)) for work in (advance, tell_registry)]
        yield
        for task in tasks:
            task.cancel()

    app = FastAPI(title="Espalier fleet", lifespan=running, docs_url=None, redoc_url=None, openapi_url=None)

    @app.exception_handler(InputError)
    @app.exception_handler(sqlite3.OperationalError)
    @app.exception_handler(OSError)
    async def refuse(_request: Request, error: Exception) -> Response:
        mendable = isinstance(error, InputError) and not isinstance(error, StoreError)
        return JSONResponse({"detail": str(error)}, 409 if mendable else 503)

    @app.get("/health")
    async def health() -> dict[str, bool]:
        return {"live": True}

    app.include_router(_device_routes(controller, bundles))
    app.include_router(_operator_routes(controller, bundles, operator_token))
    return app


async def _each_tick(controller: Controller, work: Callable[[], Awaitable[None]]) -> None:
    last = None
    while True:
        try:
            await work()
            last = None
        except Exception as error:  # such as a full disk; the next tick tries again
            if str(error) != last:
                _log.warning("The controller will try again: %s", last := str(error))
        await asyncio.sleep(controller.poll_seconds / _TICKS_PER_POLL)


async def _parsed[Body: BaseModel](request: Request, model: type[Body]) -> Body:
    """Read only after the token has been checked, and only so far."""
    try:
        return model.model_validate_json(await limited_body(request, _MAX_JSON_BYTES))
    except ValidationError as error:
        mistakes = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
        raise HTTPException(422, "; ".join(mistakes).replace("Value error, ", "")) from error


def _device_routes(controller: Controller, bundles: Store) -> APIRouter:
    """No route takes a device's name, so a token cannot act for another."""

    def caller(request: Request) -> Device:
        if not (device := controller.device_of(token_in(request.headers))):
            raise HTTPException(401, "This token is not an enrolled device's. Enrol the device again.")
        return device

    @lru_cache(maxsize=4)
    def packed(name: str) -> bytes:
        if (data := bundles.read(name)) is None:
            raise HTTPException(404, f"{name} is gone from the controller's store.")
        return data

    router = APIRouter(prefix="/v1")

    @router.post("/poll")
    async def poll(request: Request) -> Response:
        orders = controller.poll(caller(request), await _parsed(request, Report))
        return Response(orders.model_dump_json(), media_type="application/json")

    @router.get("/updates/metadata/{name}")
    async def metadata(request: Request, name: str) -> Response:
        caller(request)
        if name not in controller.repository.files:
            raise HTTPException(404)
        return Response(controller.repository.files[name], media_type="application/json")

    @router.get("/updates/bundles/{bundle}.zip")
    async def download(request: Request, bundle: str) -> Response:
        if bundle != controller.meant_for(caller(request), bundle)[0]:
            raise HTTPException(403, "That bundle is not meant for this device.")
        data = await asyncio.to_thread(packed, target_of(bundle))
        wanted = re.fullmatch(r"bytes=(\d{1,12})-", request.headers.get("range", ""))
        if not wanted or (start := int(wanted[1])) >= len(data):
            return Response(data, media_type="application/zip")
        extent = {"Content-Range": f"bytes {start}-{len(data) - 1}/{len(data)}"}
        return Response(memoryview(data)[start:], 206, extent, "application/zip")

    return router


def _operator_routes(controller: Controller, bundles: Store, token: str) -> APIRouter:
    async def operator(request: Request) -> None:
        # A browser sends a remembered password for any page that asks, so a password may only read.
        given = token_in(request.headers, basic=request.method == "GET")
        if not hmac.compare_digest(given.encode(), token.encode()):
            raise HTTPException(401, "This needs the operator's token.", {"WWW-Authenticate": 'Basic realm="Espalier"'})

    router = APIRouter(dependencies=[Depends(operator)])

    @router.get("/")
    async def page() -> HTMLResponse:
        return HTMLResponse(status_page(controller), headers={"Content-Security-Policy": _PAGE_POLICY})

    @router.get("/v1/status")
    async def status() -> JSONResponse:
        return JSONResponse(status_of(controller))

    @router.get("/v1/blocked")
    async def blocked() -> dict[str, str]:
        return {bundle: block.reason for bundle, block in controller.blocks.items()}

    @router.post("/v1/blocked/{bundle}")
    async def block(bundle: Hash, reason: Remark) -> None:
        controller.block(bundle, reason)

    @router.get("/v1/audit")
    async def audit(count: Annotated[int, Query(ge=1, le=1_000_000)] = 100) -> JSONResponse:
        return JSONResponse(controller.database.audit(count))

    @router.post("/v1/devices/{name}")
    async def enrol(request: Request, name: Name, again: bool = False) -> dict[str, str]:
        device_token = controller.enrol(name, await _parsed(request, Placement), again)
        return {"token": device_token, "root": controller.repository.root}

    @router.patch("/v1/devices/{name}")
    async def place(request: Request, name: Name) -> None:
        controller.place(name, await _parsed(request, Placement))

    @router.delete("/v1/devices/{name}")
    async def revoke(name: Name) -> None:
        controller.revoke(name)

    @router.post("/v1/bundles")
    async def publish(request: Request) -> dict[str, str]:
        bundle, packed = await asyncio.to_thread(_repacked, await limited_body(request, MAX_BYTES, _SECONDS_TO_UPLOAD))
        if bundle not in controller.blocks and not controller.repository.holds(bundle):
            await asyncio.to_thread(bundles.write, target_of(bundle), packed)
            controller.repository.publish(bundle, packed)
        return {"bundle": bundle}

    @router.post("/v1/rollouts")
    async def start(request: Request, again: bool = False) -> dict[str, Any]:
        return controller.start(await _parsed(request, Order), again).model_dump(exclude={"members"})

    @router.post("/v1/rollouts/{number}/{action}")
    async def command(
        number: int,
        action: Literal["pause", "resume", "abort", "rollback"],
        reason: Remark = "",
    ) -> dict[str, Any]:
        return controller.command(number, action, reason).model_dump(exclude={"members"})

    @router.post("/v1/keys")
    async def rotate_keys() -> None:
        controller.repository.rotate()

    return router


def _repacked(upload: bytes) -> tuple[str, bytes]:
    """Only what has been checked against the manifest is signed."""
    with tempfile.TemporaryDirectory() as scratch:
        bundle = Bundle.unpack(upload, Path(scratch, "bundle"))
        return bundle.hash, bundle.packed()
