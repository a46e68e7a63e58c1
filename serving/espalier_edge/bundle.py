"""The bundle: a folder whose manifest, `bundle.json`, holds the hash of every other file in it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field, PositiveInt, ValidationError, model_validator

from espalier_edge.errors import InputError
from espalier_edge.files import atomically, read_versioned, sha256_of, write_json
from espalier_edge.views import Framing

FORMAT = 1
MANIFEST_FILE = "bundle.json"
ONNX_FILE = "model.onnx"
SELF_TEST_FILE = "self-test.png"


class Detection(BaseModel):
    label: str
    score: float
    box: tuple[float, float, float, float] = Field(description="x1, y1, x2, y2 in upright pixels")


class Manifest(BaseModel):
    format: int = FORMAT
    recipe: str
    classes: list[str] = Field(min_length=1)
    framing: Framing
    thresholds: list[float] = Field(description="The least score that is reported, for each class")
    iou: float = Field(description="Boxes of one class that overlap more than this are one object")
    max_detections: PositiveInt
    synthetic: bool = Field(default=False, description="Trained and scored on generated photos")
    self_test: list[Detection] = Field(default=[], description="What the self-test photo must give")
    reference: dict[str, Any] = {}
    metrics: dict[str, Any] = {}
    lineage: dict[str, Any] = {}
    files: dict[Annotated[str, Field(pattern=r"^\w[\w.-]*$")], str] = {}

    @model_validator(mode="after")
    def _one_threshold_per_class(self) -> Self:
        if len(self.thresholds) != len(self.classes):
            raise ValueError("there must be one threshold for each class")
        return self


@dataclass(frozen=True)
class Bundle:
    path: Path
    manifest: Manifest
    hash: str

    @classmethod
    def open(cls, path: Path) -> "Bundle":
        manifest_path = path / MANIFEST_FILE
        if not manifest_path.is_file():
            raise InputError(
                f"{path} is not a bundle: it holds no {MANIFEST_FILE}. "
                "Give the folder that `espalier run` names as the bundle."
            )
        try:
            manifest = Manifest.model_validate(read_versioned(manifest_path, FORMAT))
        except ValidationError as error:
            raise InputError(f"{manifest_path} is damaged. Copy the bundle again.\n{error}") from error
        return cls(path, manifest, sha256_of(manifest_path))

    @classmethod
    def write(cls, path: Path, manifest: Manifest, files: Mapping[str, bytes]) -> "Bundle":
        hashes = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
        with atomically(path) as partial:
            write_json(partial / MANIFEST_FILE, manifest.model_copy(update={"files": hashes}).model_dump())
            for name, data in files.items():
                (partial / name).write_bytes(data)
        return cls.open(path)

    def read(self, name: str) -> bytes:
        """A file's bytes, checked against the manifest."""
        path = self.path / name
        data = path.read_bytes() if path.is_file() else None
        if data is None or hashlib.sha256(data).hexdigest() != self.manifest.files.get(name):
            raise InputError(f"{path} is missing or does not match {MANIFEST_FILE}. Copy the bundle again.")
        return data
