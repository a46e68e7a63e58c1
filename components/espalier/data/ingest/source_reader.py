"""Joins one source's photos with their labels, and reports whatever is repaired or left out."""

import hashlib
import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from espalier.data.findings import Finding, Severity
from espalier.data.ingest.geometry import SizeMismatchError, place
from espalier.data.readers.discovery import FORMATS, read_sheets
from espalier.data.readers.pairing import PhotoIndex
from espalier.data.readers.sheet import Remark, Shape, Sheet, split_named_by
from espalier.data.readers.split_lists import listed_splits
from espalier.data.settings import DataSettings
from espalier.data.sources.base import Source
from espalier.data.survey import Facts, Survey

_LOST_BOX_KINDS = frozenset({"bad_row", "box_outside", "box_without_area"})
_ROUNDING_PIXELS = 2


@dataclass
class Losses:
    photos: int = 0
    boxes: int = 0


class LabelledPhoto(NamedTuple):
    name: str
    hash: str
    read: Callable[[], bytes]
    facts: Facts
    supplied_splits: set[str]
    shapes: list[Shape]


class SourceReader:
    def __init__(self, source: Source, settings: DataSettings, findings: list[Finding], losses: Losses) -> None:
        self._source = source
        self._settings = settings
        self._findings = findings
        self._losses = losses
        self._outlines = self._hidden = 0
        self._hashes = dict(source.photos)
        self._embedded: dict[str, Callable[[bytes], bytes]] = {}

    def photos(self) -> Iterator[LabelledPhoto]:
        source = self._source
        index = PhotoIndex(source.photos)
        sheets = self._pair(index, read_sheets(source, index, self._findings))
        if not self._hashes:
            self._note("error", "no_photos", "", "It holds no photos. Put them beside their labels.")
        elif not sheets and self._settings.unlabelled != "background":
            message = f"No photo has labels. Export them as {FORMATS}, and name the folder that holds both."
            self._note("error", "no_labels", "", message)
            return

        listed = listed_splits(source, index, self._findings)
        names = [name for name in sorted(self._hashes) if name in sheets or self._keeps_unlabelled(name)]
        with Survey() as survey:
            survey.add([self._hashes[name] for name in names], lambda position: self._read(names[position]))
            for name in names:
                own, facts = sheets.pop(name, []), survey.facts(self._hashes[name])
                shapes = self._boxes(name, facts, own)
                if shapes is None:
                    self._losses.photos += 1
                    continue
                named = [sheet.split for sheet in own if sheet.split] or [split_named_by(posixpath.dirname(name)) or ""]
                splits = listed.get(name) or set(named) - {""}
                yield LabelledPhoto(name, self._hashes[name], partial(self._read, name), facts, splits, shapes)
        if self._outlines:
            message = f"{self._outlines:,} polygons and other shapes were turned into their enclosing boxes."
            self._note("info", "outlines", "", message)
        if self._hidden:
            message = f"{self._hidden:,} shapes of tracks were left out: they are marked as outside their frames."
            self._note("info", "outside_frame", "", message)

    def _read(self, name: str) -> bytes:
        data = self._source.read(name)
        return self._embedded[name](data) if name in self._embedded else data

    def _pair(self, index: PhotoIndex, sheets: list[Sheet]) -> dict[str, list[Sheet]]:
        """Each photo's sheets."""
        per_file = Counter(sheet.label_file for sheet in sheets)
        together = defaultdict(list)
        for sheet in sheets:
            if sheet.other_reference and not index.has_namesake(sheet.reference):
                sheet.reference = sheet.other_reference
            # A folder of one-photo files is one place, as a file of many photos is.
            folder = posixpath.join(posixpath.dirname(sheet.label_file), "")
            together[sheet.label_file if per_file[sheet.label_file] > 1 else folder, sheet.split].append(sheet)

        paired = defaultdict(list)
        for (origin, split), alike in together.items():
            matches = index.match(origin, [sheet.reference for sheet in alike], split)
            for sheet, names in zip(alike, matches, strict=True):
                if len(names) != 1 and sheet.embedded_photo:
                    names = [sheet.label_file]
                    self._embedded[sheet.label_file] = sheet.embedded_photo
                    self._hashes[sheet.label_file] = hashlib.sha256(self._read(sheet.label_file)).hexdigest()
                if len(names) == 1:
                    paired[names[0]].append(sheet)
                    continue
                if sheet.implied and not sheet.shapes:
                    continue
                self._losses.boxes += len(sheet.shapes)
                message = (
                    f"No photo was found for {sheet.reference}, so its {len(sheet.shapes)} boxes were left out. "
                    "Add the photo, or delete its labels."
                )
                if names:
                    message = f"The labels fit both {names[0]} and {names[1]}, and were left out. Rename one."
                self._note("warning", "ambiguous_photo" if names else "missing_photo", sheet.label_file, message)
        return dict(paired)

    def _keeps_unlabelled(self, name: str) -> bool:
        if self._settings.unlabelled == "background":
            return True
        self._losses.photos += 1
        message = "It has no labels, and was left out. If such photos are empty, set data.unlabelled=background."
        self._note("warning", "unlabelled", name, message)
        return False

    def _boxes(self, name: str, facts: Facts, sheets: list[Sheet]) -> list[Shape] | None:
        """None if the photo must be left out."""
        if facts.fault:
            self._note("warning", "unreadable_photo", name, f"It was left out: {facts.fault}")
            return None
        if not sheets:
            return []
        try:
            placed = [(sheet, *place(sheet, facts)) for sheet in sheets]
        except SizeMismatchError as error:
            message = f"{error}. It was left out: put back the photo that was labelled, or correct the size."
            self._note("warning", "size_mismatch", sheets[0].label_file, message)
            return None

        # A set is often exported in two formats. Real class names beat numbered ones, and more boxes fewer.
        placed.sort(key=lambda entry: (not entry[1], entry[0].relative, -len(entry[1])))
        (sheet, shapes, remarks), *others = placed
        for other, other_shapes, other_remarks in others:
            if _same_boxes(shapes, other_shapes):
                continue
            unmatched = _unmatched(other_shapes, shapes)
            if unmatched == len(other_shapes) > 0 and _of_other_classes(shapes, other_shapes):
                shapes = shapes + other_shapes
                self._report(other, other_remarks)
            else:
                self._losses.boxes += unmatched
                message = f"It labels {name} differently from {sheet.label_file}, which was used. Remove one."
                self._note("warning", "labelled_twice", other.label_file, message)

        self._report(sheet, remarks)
        if not shapes and (sheet.shapes or sheet.remarks):
            message = "It was left out: none of its labels is usable, and it would be taught as empty."
            self._note("warning", "no_usable_labels", name, message)
            return None
        return shapes

    def _report(self, sheet: Sheet, on_placing: list[Remark]) -> None:
        self._outlines += sheet.outlines
        self._hidden += sheet.hidden
        for kind, message, line in sheet.remarks + on_placing:
            self._note("warning", kind, sheet.label_file, message, line)
            self._losses.boxes += kind in _LOST_BOX_KINDS

    def _note(self, severity: Severity, kind: str, name: str, message: str, line: int | None = None) -> None:
        file = self._source.describe(name) if name else self._source.location
        self._findings.append(Finding(severity, kind, file, message, line))


def _same_boxes(first: list[Shape], second: list[Shape]) -> bool:
    """To within the rounding of different formats; class names may be numbers in one of them."""
    if len(first) != len(second):
        return False
    ours, theirs = (np.sort([shape[1:5] for shape in shapes], axis=0) for shapes in (first, second))
    numbered = any(shape.label.startswith("class_") for shape in second)
    same_classes = Counter(shape.label for shape in first) == Counter(shape.label for shape in second)
    return bool(np.allclose(ours, theirs, atol=_ROUNDING_PIXELS)) and (numbered or same_classes)


def _unmatched(shapes: list[Shape], among: list[Shape]) -> int:
    ours, theirs = (np.reshape([shape[1:5] for shape in some], (-1, 4)) for some in (shapes, among))
    return int((np.abs(ours[:, None] - theirs).max(axis=2) > _ROUNDING_PIXELS).all(axis=1).sum())


def _of_other_classes(first: list[Shape], second: list[Shape]) -> bool:
    """As when each class is labelled in a pass of its own. Numbered classes could be any."""
    ours, theirs = ({shape.label.casefold() for shape in shapes} for shapes in (first, second))
    return ours.isdisjoint(theirs) and not any(label.startswith("class_") for label in ours | theirs)
