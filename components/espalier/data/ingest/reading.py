"""From sources to the two tables, with classes matched by name."""

import hashlib
import posixpath
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from espalier.data.dataset import Dataset, box_table, image_table
from espalier.data.findings import Finding
from espalier.data.ingest.source_reader import Losses, SourceReader
from espalier.data.settings import DataSettings
from espalier.data.sources.base import SYNTHETIC_MARKER, Source
from espalier_edge.errors import InputError


@dataclass(frozen=True)
class Reading:
    dataset: Dataset
    findings: list[Finding]
    losses: Losses
    places: dict[str, tuple[str, Callable[[], bytes]]] = field(repr=False)

    def read_photo(self, photo: str) -> bytes:
        file, read = self.places[photo]
        data = read()
        if hashlib.sha256(data).hexdigest() != photo:
            raise InputError(f"{file} changed while it was being read. Run again.")
        return data


def read_sources(sources: list[Source], settings: DataSettings) -> Reading:
    findings: list[Finding] = []
    losses = Losses()
    renamed = {unicodedata.normalize("NFC", old): new for old, new in settings.classes.items()}
    places, images, labels, corners, seen = {}, [], [], [], set[str]()
    for source, prefix in zip(sources, _prefixes(sources), strict=True):
        for name, photo, read, facts, splits, shapes in SourceReader(source, settings, findings, losses).photos():
            file, supplied = prefix + name, "+".join(sorted(splits))
            places[photo] = file, read
            images.append((file, photo, facts.width, facts.height, facts.brightness, facts.sharpness, supplied))
            seen.update(shape.label for shape in shapes)
            kept = [(label, shape[1:5]) for shape in shapes if (label := renamed.get(shape.label, shape.label))]
            labels += [label for label, _ in kept]
            corners.append(np.array([xyxy for _, xyxy in kept], np.float32).reshape(-1, 4))

    synthetic = any(posixpath.basename(name) == SYNTHETIC_MARKER for source in sources for name in source.names)
    dataset = Dataset(image_table(images), box_table(labels, corners), sorted(set(labels)), synthetic)
    findings += _class_findings(dataset.classes, seen, renamed)
    if not labels and not any(finding.severity == "error" for finding in findings):
        message = "No photo has a usable box. Check that the labels were exported with their photos."
        findings.append(Finding("error", "no_boxes", sources[0].location, message))
    return Reading(dataset, findings, losses, places)


def _prefixes(sources: list[Source]) -> list[str]:
    """With several sources, a photo's name starts with its source's."""
    if len(sources) == 1:
        return [""]
    names = [posixpath.basename(source.location.rstrip("/")) for source in sources]
    uses = Counter(names)
    return [f"{name}/" if uses[name] == 1 else f"{n}-{name}/" for n, name in enumerate(names, 1)]


def _class_findings(classes: list[str], seen: set[str], renamed: dict[str, str | None]) -> list[Finding]:
    findings = [
        Finding(
            "error",
            "unknown_class",
            "",
            f"data.classes names {name!r}, but the data has only {sorted(seen)}. Correct it.",
        )
        for name in renamed
        if seen and name not in seen
    ]
    spellings = defaultdict(list)
    for name in classes:
        spellings["".join(filter(str.isalnum, name.casefold()))].append(name)
    findings += [
        Finding(
            "warning",
            "similar_classes",
            "",
            f"{names} are separate classes. If they are one, merge them with data.classes.",
        )
        for names in spellings.values()
        if len(names) > 1
    ]
    if numbered := [name for name in classes if name.startswith("class_") and name[6:].isdigit()]:
        message = f"No file names the classes {numbered}. Add a classes.txt, or name them with data.classes."
        findings.append(Finding("info" if numbered == classes else "warning", "unnamed_classes", "", message))
    return findings
