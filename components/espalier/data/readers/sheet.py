"""What every reader gives: what one label file says about one photo."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

MALFORMED = (KeyError, IndexError, TypeError, ValueError, AttributeError, OverflowError)

_SPLIT_WORDS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("val", "valid", "validation"), "val"),
    **dict.fromkeys(("test", "testing"), "test"),
}
_SPLIT_NAME = re.compile(
    rf"(?:(?:instances|annotations?|obj|images|labels|coco)[_-])?({'|'.join(_SPLIT_WORDS)})"
    r"(?:[_-]?(?:20\d\d|data|set|images|labels|annotations?|coco))?(?:\.coco)?(?:\.(?:json|xml|txt))?"
)


class LabelFileError(Exception):
    """A label file that cannot be read at all. The message says why, and what to do."""


class Shape(NamedTuple):
    label: str
    x1: float
    y1: float
    x2: float
    y2: float
    line: int | None


class Remark(NamedTuple):
    kind: str
    message: str
    line: int | None


@dataclass(slots=True)
class Sheet:
    """`reference` is the photo's name as the file gives it. `relative` shapes are shares of the photo's sides."""

    label_file: str
    reference: str
    relative: bool = False
    declared_size: tuple[int, int] | None = None
    split: str | None = None
    other_reference: str | None = None  # tried if no photo has the first
    embedded_photo: Callable[[bytes], bytes] | None = None  # takes the photo out of the label file
    shapes: list[Shape] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    outlines: int = 0
    hidden: int = 0
    implied: bool = False  # the file does not name the photo, so nothing is lost if there is none

    def add_box(self, label: object, xyxy: Iterable[Any], line: int | None = None) -> None:
        x1, y1, x2, y2 = numbers(xyxy)
        self.shapes.append(Shape(class_name(label), x1, y1, x2, y2, line))

    def add_outline(self, label: object, points: Iterable[Any], line: int | None = None) -> None:
        """Add the box that encloses these x, y pairs."""
        xs, ys = zip(*map(numbers, points), strict=True)
        self.add_box(label, (min(xs), min(ys), max(xs), max(ys)), line)
        self.outlines += 1

    def skip(self, kind: str, label: object, line: int | None = None) -> None:
        message = f"The {kind} labelled {label!r} in {self.reference} was left out: it gives no box."
        self.remarks.append(Remark("not_a_box", message, line))

    @contextmanager
    def row(self, name: str, line: int | None = None) -> Iterator[None]:
        """Read one object. If it is malformed, it alone is lost, and reported."""
        try:
            yield
        except MALFORMED as error:
            message = f"{name} was left out: {reason_for(error)}. Correct it or delete it."
            self.remarks.append(Remark("bad_row", message, line))


def reason_for(error: Exception) -> str:
    return f"it has no {error}" if isinstance(error, KeyError) else str(error)


def numbers(values: Iterable[Any]) -> list[float]:
    result = []
    for value in values:
        try:
            result.append(float(value))
        except (TypeError, ValueError):
            result.append(math.nan)
        if not math.isfinite(result[-1]):
            raise ValueError(f"{str(value)[:40]!r} is not a number" if value else "a number is missing")
    return result


def class_name(label: object) -> str:
    name = " ".join(unicodedata.normalize("NFC", str(label)).replace("\0", "").split())
    if label is None or not name:
        raise ValueError("it has no class name")
    return name


def declared_size(width: Any, height: Any) -> tuple[int, int] | None:
    """Tools write 0, or nothing, when they do not know."""
    try:
        size = tuple(round(side) for side in numbers((width, height)))
    except ValueError:
        return None
    return (size[0], size[1]) if min(size) > 0 else None


def split_named_by(path: str) -> str | None:
    """The split that the innermost fitting part names, as in `valid/a.jpg` or `instances_train2017.json`."""
    for part in reversed(path.lower().split("/")):
        if named := _SPLIT_NAME.fullmatch(part):
            return _SPLIT_WORDS[named[1]]
    return None
