"""Recognises each label file in a source by its content, and hands it to its reader."""

import posixpath
import re
from types import ModuleType
from typing import Any

from espalier.data.findings import Finding, Severity
from espalier.data.readers import coco, cvat, label_studio, labelme, voc, yolo
from espalier.data.readers.documents import parse_json, parse_text, parse_xml
from espalier.data.readers.legends import Legends
from espalier.data.readers.pairing import PhotoIndex
from espalier.data.readers.sheet import MALFORMED, LabelFileError, Sheet, reason_for, split_named_by
from espalier.data.sources.base import Source, suffix_of

FORMATS = "YOLO, Pascal VOC, COCO, CVAT XML, Label Studio JSON or LabelMe"

_LABEL_WORDS = re.compile(rb'annotation|label|coco|bbox|"(images|shapes|categories)"', re.IGNORECASE)


def read_sheets(source: Source, photos: PhotoIndex, findings: list[Finding]) -> list[Sheet]:
    legends = Legends(source, findings)
    sheets: list[Sheet] = []
    for name in source.names:
        try:
            sheets += _sheets_in(name, source, photos, legends)
        except LabelFileError as error:
            meant = photos.has_namesake(name) or split_named_by(name) or _speaks_of_labels(name, source.read(name))
            severity: Severity = "error" if meant else "warning"
            findings.append(
                Finding(severity, "unreadable_labels", source.describe(name), f"It cannot be read: {error}")
            )
    return sheets


def _speaks_of_labels(name: str, data: bytes) -> bool:
    """A camera's log or a tool's settings may lie beside the labels, and must not stop a run."""
    return suffix_of(name) == ".txt" or bool(_LABEL_WORDS.search(name.encode() + data))


def _sheets_in(name: str, source: Source, photos: PhotoIndex, legends: Legends) -> list[Sheet]:
    match suffix_of(name):
        case ".xml":
            return _first_reader_of(name, parse_xml(source.read(name)), voc, cvat)
        case ".json":
            return _first_reader_of(name, parse_json(source.read(name)), coco, labelme, label_studio)
        case ".txt":
            data = source.read(name)
            if photos.has_namesake(name) or yolo.looks_like_labels(data):
                return [yolo.read(name, parse_text(data), legends.for_folder(posixpath.dirname(name)))]
    return []


def _first_reader_of(name: str, document: Any, *readers: ModuleType) -> list[Sheet]:
    try:
        for reader in readers:
            if reader.recognises(document):
                return list(reader.read(name, document))
    except MALFORMED as error:
        raise LabelFileError(f"an entry is malformed ({reason_for(error)}). Export it again.") from error
    return []
