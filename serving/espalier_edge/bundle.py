"""The bundle: a folder whose manifest, `bundle.json`, holds the hash of every other file in it."""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BaseModel, Field, PositiveInt, ValidationError, model_validator

from espalier_edge.errors import InputError
from espalier_edge.files import atomically, read_versioned, sha256_of, write_json, write_through
from espalier_edge.runtimes import RuntimeName
from espalier_edge.suppression import Rivalry
from espalier_edge.views import Framing

FORMAT = 1
MANIFEST_FILE = "bundle.json"
SELF_TEST_FILE = "self-test.png"
MAX_BYTES = 512 * 2**20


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
    rival_iou: float = Field(default=1, description="So are boxes of two classes that overlap more than this...")
    coexisting: list[tuple[str, str]] = Field(default=[], description="...but for these pairs of classes")
    max_detections: PositiveInt
    precision: Literal["float32", "int8"] = "float32"
    graph: str = Field(default="", description="Names the network's layers and input, whatever their weights")
    unsupported: dict[RuntimeName, str] = Field(default={}, description="Runtimes that cannot run it, and why")
    synthetic: bool = Field(default=False, description="Trained and scored on generated photos")
    self_test: list[Detection] = Field(default=[], description="What the self-test photo must give")
    reference: dict[str, list[float]] = Field(default={}, description="Percentiles, on val, of what can drift")
    metrics: dict[str, Any] = {}
    lineage: dict[str, Any] = {}
    files: dict[Annotated[str, Field(pattern=r"^\w[\w.-]*$")], str] = {}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len(self.thresholds) != len(self.classes):
            raise ValueError("there must be one threshold for each class")
        if not {name for pair in self.coexisting for name in pair} <= set(self.classes):
            raise ValueError("`coexisting` names a class that the model does not have")
        return self

    def rivalry(self) -> Rivalry:
        rivals = ~np.eye(len(self.classes), dtype=bool)
        for first, second in (map(self.classes.index, pair) for pair in self.coexisting):
            rivals[first, second] = rivals[second, first] = False
        return rivals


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

    def contents(self) -> dict[str, bytes]:
        return {name: self.read(name) for name in self.manifest.files}

    def verify(self) -> None:
        self.contents()

    def packed(self) -> bytes:
        """As a zip, which is the same whenever it is made."""
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, data in ({MANIFEST_FILE: (self.path / MANIFEST_FILE).read_bytes()} | self.contents()).items():
                archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
        return buffer.getvalue()

    @classmethod
    def unpack(cls, packed: bytes, path: Path) -> "Bundle":
        """Only the files that its manifest names are taken, and all are on the disk before `path` exists."""
        try:
            with zipfile.ZipFile(io.BytesIO(packed)) as archive, atomically(path) as partial:
                if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
                    raise InputError(f"The bundle unpacks to over {MAX_BYTES:,} bytes.")
                partial.mkdir()
                write_through(partial / MANIFEST_FILE, archive.read(MANIFEST_FILE))
                bundle = cls.open(partial)
                for name in bundle.manifest.files:
                    write_through(partial / name, archive.read(name))
                bundle.verify()
        except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, NotImplementedError) as error:
            raise InputError(f"The packed bundle is damaged ({error}).") from error
        return cls.open(path)
