"""The Open Inference Protocol, version 2, over REST. Inputs may be JSON or binary tensors; replies are JSON."""

import base64
import math
from collections.abc import Awaitable, Callable
from importlib.metadata import PackageNotFoundError, version
from typing import Annotated, Any, Literal

import numpy as np
from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field, PositiveInt, ValidationError
from starlette.exceptions import HTTPException

from espalier_edge.incoming import limited_body
from espalier_edge.photos import Photo
from espalier_edge.predictor import Frame, Prediction
from espalier_edge.server.admission import MAX_UPLOAD_BYTES, Workers
from espalier_edge.station import Station

MODEL_NAME, MODEL_VERSION = "detector", "1"

# Parsed, a list of numbers takes many times its size.
_MAX_JSON_BYTES = 8 * 2**20
_LENGTH_PREFIX = 4
_INPUTS = {"photo": ("BYTES", [1]), "pixels": ("UINT8", [-1, -1, 3])}
_OUTPUTS = {"boxes": ("FP32", [-1, 4]), "scores": ("FP32", [-1]), "labels": ("BYTES", [-1]), "capped": ("BOOL", [1])}
_BODY = {"requestBody": {"content": {"application/json": {"schema": {"type": "object"}}}}}


class _Input(BaseModel):
    name: Literal["photo", "pixels"]
    datatype: Literal["BYTES", "UINT8"]
    shape: list[PositiveInt] = Field(max_length=4)
    data: list[Any] | None = None


class _Output(BaseModel):
    name: Literal["boxes", "scores", "labels", "capped"]


class _Parameters(BaseModel):
    conf: Annotated[float, Field(ge=0, le=1)] | None = None


class _Question(BaseModel):
    id: str | None = None
    inputs: tuple[_Input]
    outputs: list[_Output] | None = None
    parameters: _Parameters | None = None


def add_inference_protocol(
    app: FastAPI, station: Station, workers: Workers, check_health: Callable[[], Awaitable[object]]
) -> None:
    @app.get("/v2")
    async def server_metadata() -> dict[str, Any]:
        return {"name": "espalier-edge", "version": _installed_version(), "extensions": ["binary_tensor_data"]}

    async def model_metadata() -> dict[str, Any]:
        return {
            "name": MODEL_NAME,
            "versions": [MODEL_VERSION],
            "platform": station.on_duty().predictor.runtime_name,
            "inputs": [_tensor(name, *kind) for name, kind in _INPUTS.items()],
            "outputs": [_tensor(name, *kind) for name, kind in _OUTPUTS.items()],
        }

    async def model_ready() -> dict[str, Any]:
        await check_health()
        return {"name": MODEL_NAME, "ready": True}

    async def infer(request: Request) -> JSONResponse:
        """One input: `photo`, an encoded photo, in base64 if it is in the JSON; or `pixels`, RGB."""

        def answer() -> dict[str, Any]:
            question, frame = _parsed(body, request.headers.get("inference-header-content-length"))
            confidence = question.parameters.conf if question.parameters else None
            return _reply(question, station.inspect(frame, confidence, workers.busy))

        with workers.place():
            body = await limited_body(request, MAX_UPLOAD_BYTES)
            return JSONResponse(await workers.run(answer))

    for path in (f"/v2/models/{MODEL_NAME}", f"/v2/models/{MODEL_NAME}/versions/{MODEL_VERSION}"):
        app.get(path)(model_metadata)
        app.get(f"{path}/ready")(model_ready)
        app.post(f"{path}/infer", openapi_extra=_BODY)(infer)


def _parsed(body: bytes, header_length: str | None) -> tuple[_Question, Frame]:
    try:
        split = len(body) if header_length is None else int(header_length)
        if split > _MAX_JSON_BYTES:
            raise HTTPException(413, f"The JSON is over {_MAX_JSON_BYTES:,} bytes. Send the tensor as binary data.")
        question = _Question.model_validate_json(body[:split])
        return question, _frame_of(question.inputs[0], body[split:])
    except ValidationError as error:
        first = error.errors()[0]
        raise HTTPException(400, f"{'.'.join(map(str, first['loc'])) or 'The request'}: {first['msg']}.") from error
    except (ValueError, TypeError, OverflowError) as error:
        raise HTTPException(400, f"The input cannot be used: {error}.") from error


def _frame_of(tensor: _Input, binary: bytes) -> Frame:
    if tensor.datatype != _INPUTS[tensor.name][0]:
        raise ValueError(f"`{tensor.name}` must be {_INPUTS[tensor.name][0]}")
    if tensor.name == "photo":
        if math.prod(tensor.shape) != 1:
            raise ValueError("`photo` must hold one photo")
        return base64.b64decode(tensor.data[0]) if tensor.data else binary[_LENGTH_PREFIX:]
    if tensor.shape[:-3] not in ([], [1]) or tensor.shape[-1:] != [3] or len(tensor.shape) < 3:
        raise ValueError("`pixels` must have the shape height, width, 3")
    values = np.array(tensor.data, np.uint8) if tensor.data else np.frombuffer(binary, np.uint8)
    return Photo.from_pixels(values.reshape(tensor.shape[-3:]))


def _reply(question: _Question, prediction: Prediction) -> dict[str, Any]:
    found = prediction.detections
    tensors: dict[str, tuple[list[int], list[Any]]] = {
        "boxes": ([len(found), 4], [value for each in found for value in each.box]),
        "scores": ([len(found)], [each.score for each in found]),
        "labels": ([len(found)], [each.label for each in found]),
        "capped": ([1], [prediction.capped]),
    }
    wanted = [output.name for output in question.outputs] if question.outputs else list(tensors)
    outputs = [_tensor(name, _OUTPUTS[name][0], tensors[name][0]) | {"data": tensors[name][1]} for name in wanted]
    identity = {"id": question.id} if question.id else {}
    return {"model_name": MODEL_NAME, "model_version": MODEL_VERSION, "outputs": outputs} | identity


def _tensor(name: str, datatype: str, shape: list[int]) -> dict[str, Any]:
    return {"name": name, "datatype": datatype, "shape": shape}


def _installed_version() -> str:
    try:
        return version("espalier-edge")
    except PackageNotFoundError:
        return version("espalier-vision")
