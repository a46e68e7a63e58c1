"""The HTTP interface of one bundle."""

from typing import Annotated

from anyio import CapacityLimiter, to_thread
from fastapi import FastAPI, HTTPException, Query, Request
from starlette.datastructures import UploadFile
from starlette.types import Message

from espalier_edge.errors import InputError
from espalier_edge.photos import PhotoError
from espalier_edge.predictor import Prediction, Predictor

MAX_UPLOAD_BYTES = 100 * 2**20
# One photo decodes while another is in the network; more would only share the same cores.
_PHOTOS_AT_ONCE = 2

_BINARY = {"type": "string", "format": "binary"}
_PHOTO_BODY = {
    "requestBody": {
        "required": True,
        "content": {
            "application/octet-stream": {"schema": _BINARY},
            "multipart/form-data": {
                "schema": {"type": "object", "properties": {"file": _BINARY}, "required": ["file"]}
            },
        },
    }
}


def create_app(predictor: Predictor) -> FastAPI:
    bundle = predictor.bundle
    if not predictor.passes_self_test():
        raise InputError(
            f"{bundle.path} does not give the expected boxes for its self-test photo with "
            f"{predictor.runtime.name}. Copy the bundle again, or install the runtime version in its lineage."
        )
    # The interactive documentation pages would load scripts from the internet.
    app = FastAPI(title="Espalier edge", docs_url=None, redoc_url=None)
    workers = CapacityLimiter(_PHOTOS_AT_ONCE)

    @app.post("/v1/detect", openapi_extra=_PHOTO_BODY)
    async def detect(request: Request, conf: Annotated[float | None, Query(ge=0, le=1)] = None) -> Prediction:
        data = await _uploaded_photo(request)
        try:
            return await to_thread.run_sync(predictor.predict, data, conf, limiter=workers)
        except PhotoError as error:
            raise HTTPException(400, f"The upload cannot be used: {error}") from error

    @app.get("/health/live")
    async def live() -> dict[str, bool]:
        return {"live": True}

    @app.get("/health/ready")
    @app.get("/health")
    async def ready() -> dict[str, bool | str]:
        if not await to_thread.run_sync(predictor.passes_self_test, limiter=workers):
            raise HTTPException(503, "The model no longer gives the expected boxes for its self-test photo.")
        return {"ready": True, "bundle": bundle.hash}

    return app


async def _uploaded_photo(request: Request) -> bytes:
    too_large = HTTPException(413, f"The upload is over {MAX_UPLOAD_BYTES:,} bytes. Send a smaller photo.")
    if int(request.headers.get("content-length", 0)) > MAX_UPLOAD_BYTES:
        raise too_large
    received = 0

    async def receive_within_limit() -> Message:
        nonlocal received
        message = await request.receive()
        received += len(message.get("body", b""))
        if received > MAX_UPLOAD_BYTES:
            raise too_large
        return message

    limited = Request(request.scope, receive_within_limit)
    if not request.headers.get("content-type", "").startswith("multipart/form-data"):
        return await limited.body()
    async with limited.form(max_files=1) as form:
        upload = form.get("file")
        if not isinstance(upload, UploadFile):
            raise HTTPException(400, "Send the photo as the request's body, or as the form field `file`.")
        return await upload.read()
