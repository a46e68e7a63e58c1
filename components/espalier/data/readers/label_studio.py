"""Label Studio's JSON and JSON-MIN exports. Coordinates are percentages of the photo's sides."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

from espalier.data.readers.outlines import ellipse, rectangle
from espalier.data.readers.sheet import Remark, Sheet, declared_size, numbers
from espalier.data.sources.base import suffix_of
from espalier_edge.photos import PHOTO_SUFFIXES

_UPLOAD_PREFIX = re.compile(r"(?:^|(?<=/))[0-9a-f]{8}-(?=[^/]+$)")
_LABEL_KEYS = ("rectanglelabels", "polygonlabels", "ellipselabels", "keypointlabels", "brushlabels", "labels")


def recognises(document: Any) -> bool:
    task = document[0] if isinstance(document, list) and document else None
    return isinstance(task, dict) and ({"data", "annotations"} <= task.keys() or "annotation_id" in task)


def read(name: str, tasks: list[dict[str, Any]]) -> list[Sheet]:
    # JSON-MIN has a row for each annotation of a task.
    by_task = defaultdict(list)
    for position, task in enumerate(tasks):
        by_task[position if "annotations" in task else (task.get("id"), _reference(task))].append(task)
    return [sheet for rows in by_task.values() if (sheet := _sheet(name, rows))]


def _sheet(name: str, rows: list[dict[str, Any]]) -> Sheet | None:
    """None for a task that nobody has finished."""
    task = rows[0]
    annotations = task["annotations"] if "annotations" in task else [row for row in rows if row.get("annotation_id")]
    finished = [annotation for annotation in annotations if not annotation.get("was_cancelled")]
    if not finished:
        return None
    chosen = max(reversed(finished), key=lambda one: (bool(one.get("ground_truth")), one.get("updated_at") or ""))
    if "annotations" in task:
        regions = list(_regions(chosen["result"]))
    else:
        lists = (value for value in chosen.values() if isinstance(value, list))
        regions = [item for items in lists for item in items if isinstance(item, dict) and "original_width" in item]

    reference = _reference(task.get("data", task))
    # An upload is renamed with a random prefix, which the user's own copy lacks.
    sheet = Sheet(name, reference, relative=True, other_reference=_UPLOAD_PREFIX.sub("", reference))
    if len(finished) > 1 and regions:
        which = "the ground truth" if chosen.get("ground_truth") else "the latest"
        identity = chosen.get("annotation_id", chosen.get("id"))
        message = f"{reference} has {len(finished)} annotations; {which}, id {identity}, was used."
        sheet.remarks.append(Remark("several_annotations", message, None))
    for number, region in enumerate(regions, 1):
        with sheet.row(f"Region {number} of {reference}"):
            _add(sheet, region)
    return sheet


def _reference(data: dict[str, Any]) -> str:
    """The photo's path within its address, which is never fetched."""
    paths = {}
    for key, address in data.items():
        if isinstance(address, str):
            parts = urlsplit(address)
            paths[key] = parse_qs(parts.query).get("d", [unquote(parts.path)])[0]
    photos = (path for path in paths.values() if suffix_of(path) in PHOTO_SUFFIXES)
    return paths.get("image") or next(photos, None) or next(iter(paths.values()), "")


def _regions(results: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """A region's shape and its label may be two results with one id."""
    regions: dict[object, dict[str, Any]] = {}
    for position, result in enumerate(results):
        if "original_width" in result:
            regions.setdefault(result.get("id", position), dict(result)).update(result["value"])
    yield from regions.values()


def _add(sheet: Sheet, region: dict[str, Any]) -> None:
    label = next((region[key][0] for key in _LABEL_KEYS if region.get(key)), None)
    width, height = numbers((region["original_width"], region["original_height"]))
    sheet.declared_size = declared_size(width, height)
    (degrees,) = numbers([region.get("rotation") or 0])

    def pixels(x_key: str, y_key: str) -> tuple[float, float]:
        x, y = numbers((region[x_key], region[y_key]))
        return x * width / 100, y * height / 100

    if "points" in region:
        sheet.add_outline(label, ((x / 100, y / 100) for x, y in map(numbers, region["points"])))
    elif "radiusX" in region:
        points = ellipse(*pixels("x", "y"), *pixels("radiusX", "radiusY"), degrees)
        sheet.add_outline(label, ((x / width, y / height) for x, y in points))
    elif "height" not in region:
        sheet.skip("point or brush stroke", label)
    else:
        (x, y), (across, down) = pixels("x", "y"), pixels("width", "height")
        if degrees:
            points = rectangle(x, y, x + across, y + down, degrees, pivot=(x, y))
            sheet.add_outline(label, ((x / width, y / height) for x, y in points))
        else:
            sheet.add_box(label, (x / width, y / height, (x + across) / width, (y + down) / height))
