"""Finds the class names of YOLO labels: in the nearest folder, at or above theirs, that has any."""

import posixpath
import re
from collections import defaultdict
from typing import Any

from espalier.data.findings import Finding
from espalier.data.readers.documents import parse_json, parse_list, parse_yaml
from espalier.data.readers.sheet import MALFORMED, LabelFileError, class_name
from espalier.data.readers.yolo import Legend
from espalier.data.sources.base import Source, suffix_of

_NOTES = "notes.json"
_NAME_LISTS = ("classes.txt", "labels.txt", "_darknet.labels")
_HEADINGS = ("# ", "//", "```", "sep=")
# "label" alone is left out: on packaging it is a class.
_TITLE = re.compile(r".*:|class|classes|categor(y|ies)|labels|names?|(class|label)[ _]?(names?|list)", re.IGNORECASE)


class Legends:
    def __init__(self, source: Source, findings: list[Finding]) -> None:
        self._source = source
        self._findings = findings
        self._known: dict[str, Legend] = {}
        self._files = defaultdict(list)
        for name in source.names:
            folder, base = posixpath.split(name)
            if base.lower() in (*_NAME_LISTS, _NOTES) or suffix_of(base) in {".yaml", ".yml", ".names"}:
                self._files[folder].append(name)

    def for_folder(self, folder: str) -> Legend:
        if folder not in self._known:
            found = [legend for name in self._files[folder] if (legend := self._read(name))]
            if found:
                self._known[folder] = self._reconcile(found)
            else:
                self._known[folder] = self.for_folder(posixpath.dirname(folder)) if folder else Legend()
        return self._known[folder]

    def _read(self, name: str) -> Legend | None:
        data = self._source.read(name)
        try:
            if suffix_of(name) == ".json":
                return _from_notes(name, parse_json(data))
            if suffix_of(name) in {".yaml", ".yml"}:
                return _from_yaml(name, parse_yaml(data))
            return _from_list(name, parse_list(data))
        except LabelFileError as error:
            if suffix_of(name) == ".json":
                return None  # reported as any other broken JSON is
            message = f"It cannot be read: {error}"
        except MALFORMED:
            message = "Its class names cannot be read. Give one name for each class number, from 0."
        self._findings.append(Finding("error", "unreadable_labels", self._source.describe(name), message))
        return None

    def _reconcile(self, found: list[Legend]) -> Legend:
        """The fullest list, if the others agree with it. Label Studio's notes are often wrong, and yield."""
        best, *others = sorted(found, key=lambda legend: (_is_notes(legend), -len(legend.names or {})))
        names = best.names or {}
        for other in others:
            for number, name in (other.names or {}).items():
                if names.get(number) != name:
                    remedy = f"{best.file} was followed." if _is_notes(other) else "Correct or remove one."
                    self._findings.append(
                        Finding(
                            "warning" if _is_notes(other) else "error",
                            "class_names_conflict",
                            self._source.describe(other.file or ""),
                            f"Class {number} is {name!r} here but {names.get(number)!r} in {best.file}. {remedy}",
                        )
                    )
                    break
        return Legend(best.file, best.names, any(legend.keypoints for legend in found))


def _is_notes(legend: Legend) -> bool:
    return suffix_of(legend.file or "") == ".json"


def _from_list(name: str, entries: list[str]) -> Legend | None:
    lines = "\n".join(entries).strip().splitlines()
    title = lines[0] if any(lines[1:]) and _TITLE.fullmatch(lines[0].strip()) else None
    if heading := title or next((line for line in lines if line.startswith(_HEADINGS)), None):
        raise LabelFileError(
            f"the line {heading!r} seems to be no class, but would take a class's number. "
            "Remove it, or list the names in a data.yaml."
        )
    # Between every two names, it is a doubled line end. Elsewhere, tools differ on whether it takes a number.
    if "" in lines and any(lines[1::2]):
        raise LabelFileError(
            f"the empty line after {lines[lines.index('') - 1]!r} leaves the later classes' numbers in doubt. "
            "Remove it, or put a name there."
        )
    return Legend(name, dict(enumerate(map(class_name, filter(None, lines))))) if lines else None


def _from_yaml(name: str, document: Any) -> Legend | None:
    if not isinstance(document, dict) or "names" not in document:
        return None
    names = document["names"]
    pairs = enumerate(names) if isinstance(names, list) else names.items()
    if not all(isinstance(label, str) for label in (names if isinstance(names, list) else names.values())):
        raise TypeError("a class name is not text")
    return Legend(name, {int(number): class_name(label) for number, label in pairs}, "kpt_shape" in document)


def _from_notes(name: str, document: Any) -> Legend | None:
    if not isinstance(document, dict) or "categories" not in document:
        return None
    return Legend(name, {int(row["id"]): class_name(row["name"]) for row in document["categories"]})
