"""The server's own routes."""

import asyncio
import time
from importlib.resources import files
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request, Response
from fastapi.responses import HTMLResponse
from prometheus_client import CONTENT_TYPE_LATEST, Counter
from pydantic import BaseModel
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.types import Message

from espalier_edge.drift import DRIFTED
from espalier_edge.incoming import limited_body
from espalier_edge.predictor import Prediction
from espalier_edge.server.admission import MAX_UPLOAD_BYTES, Guard, Workers, refusal
from espalier_edge.server.inference_protocol import add_inference_protocol
from espalier_edge.station import NoModelError, Shift, Station

_SECONDS_A_SELF_TEST_HOLDS = 1
_BINARY = {"type": "string", "format": "binary"}
_FORM = {"type": "object", "properties": {"file": _BINARY}, "required": ["file"]}
_CONTENT = {"application/octet-stream": {"schema": _BINARY}, "multipart/form-data": {"schema": _FORM}}
_REFUSALS: dict[int | str, dict[str, Any]] = {
    400: {"description": "Not a usable photo"},
    401: {"description": "The token is missing or wrong"},
    413: {"description": "Too many bytes or pixels"},
    503: {"description": "The queue is full, or there is no working model"},
}


class Readiness(BaseModel):
    ready: bool
    bundle: str


class ModelFacts(BaseModel):
    bundle: str
    classes: list[str]
    thresholds: list[float]
    precision: str
    runtime: str
    threads: int


class DriftReport(BaseModel):
    distances: dict[str, float]
    drifted: list[str]


class _Health:
    """Anyone may probe, so a result is shared for a moment. It runs beside the queue, which may be full."""

    def __init__(self, station: Station) -> None:
        self._station, self._lock = station, asyncio.Lock()
        self._passed: tuple[Shift | None, float] = None, 0

    async def check(self) -> Readiness:
        shift = self._station.on_duty()
        async with self._lock:
            if self._passed[0] is not shift or time.monotonic() > self._passed[1]:
                if fault := await asyncio.to_thread(shift.fault):
                    raise HTTPException(503, f"The model is unwell: {fault}.")
                self._passed = shift, time.monotonic() + _SECONDS_A_SELF_TEST_HOLDS
        return Readiness(ready=True, bundle=shift.predictor.bundle.hash)


def create_app(station: Station, token: str | None, queue: int) -> FastAPI:
    # The interactive documentation pages would load scripts from the internet.
    app = FastAPI(title="Espalier edge", version="1", docs_url=None, redoc_url=None, responses=_REFUSALS)
    app.add_middleware(Guard, token=token)
    workers, health = Workers(queue), _Health(station)
    refused = Counter("espalier_refused_requests", "Requests refused", ["status"], registry=station.metrics)

    @app.exception_handler(HTTPException)
    @app.exception_handler(NoModelError)
    async def refuse(request: Request, error: Exception) -> Response:
        known = error if isinstance(error, HTTPException) else HTTPException(503, str(error))
        refused.labels(known.status_code).inc()
        return refusal(request.url.path, known.status_code, known.detail, dict(known.headers or {}))

    @app.post("/v1/detect", response_model=Prediction, openapi_extra={"requestBody": {"content": _CONTENT}})
    async def detect(request: Request, conf: Annotated[float | None, Query(ge=0, le=1)] = None) -> Response:
        """The boxes in one photo. `conf` replaces the bundle's thresholds."""
        with workers.place():
            data = await _uploaded_photo(request)
            reply = await workers.run(lambda: station.inspect(data, conf, workers.busy).model_dump_json())
        return Response(reply, media_type="application/json")

    @app.get("/v1/model")
    async def model() -> ModelFacts:
        predictor = station.on_duty().predictor
        return ModelFacts(
            bundle=predictor.bundle.hash,
            runtime=f"{predictor.runtime_name} {predictor.runtime.version}",
            threads=predictor.threads,
            **predictor.manifest.model_dump(include={"classes", "thresholds", "precision"}),
        )

    @app.get("/v1/drift")
    async def drift() -> DriftReport:
        """How far recent frames are from the bundle's reference, from 0 to 1."""
        distances = station.on_duty().drift.distances()
        return DriftReport(distances=distances, drifted=[name for name, gap in distances.items() if gap > DRIFTED])

    @app.get("/health/live")
    @app.get("/v2/health/live")
    async def live() -> dict[str, bool]:
        return {"live": True}

    @app.get("/health")
    @app.get("/health/ready")
    @app.get("/v2/health/ready")
    async def ready() -> Readiness:
        """Runs the bundle's self-test photo."""
        return await health.check()

    @app.get("/metrics", response_class=Response)
    async def metrics() -> Response:
        return Response(station.exposition(), media_type=CONTENT_TYPE_LATEST)

    @app.get("/", include_in_schema=False)
    async def page() -> HTMLResponse:
        return HTMLResponse(files(__package__).joinpath("page.html").read_bytes())

    add_inference_protocol(app, station, workers, health.check)
    return app


async def _uploaded_photo(request: Request) -> bytes:
    body = await limited_body(request, MAX_UPLOAD_BYTES)
    if not request.headers.get("content-type", "").startswith("multipart/form-data"):
        return body

    async def replay() -> Message:
        return {"type": "http.request", "body": body}

    try:
        async with Request(request.scope, replay).form(max_files=1) as form:
            if isinstance(upload := form.get("file"), UploadFile):
                return await upload.read()
    except ValueError as error:
        raise HTTPException(400, f"The form cannot be read ({error}).") from error
    raise HTTPException(400, "Send the photo as the request's body, or as the form field `file`.")
