"""YOLO: one text file for each photo, with a row for each box or polygon."""

import posixpath
import re
from dataclasses import dataclass

from espalier.data.readers.sheet import LabelFileError, Remark, Sheet, numbers

_LOOKS_LIKE_A_ROW = re.compile(rb"(?:\xef\xbb\xbf)?\s*\d+(?:\.0*)?(?:[ \t]+-?[\d.]+(?:e-?\d+)?){4}")


@dataclass(frozen=True)
class Legend:
    """What the rows of one export mean. With no `names`, class 3 is called `class_3`."""

    file: str | None = None
    names: dict[int, str] | None = None
    keypoints: bool = False

    def name_of(self, number: float) -> str:
        if number < 0 or not number.is_integer():
            raise ValueError(f"its class, {number:g}, is not a whole number from 0")
        if self.names is None:
            return f"class_{int(number)}"
        if int(number) not in self.names:
            raise ValueError(f"class {int(number)} is not one of the {len(self.names)} in {self.file}")
        return self.names[int(number)]


def looks_like_labels(data: bytes) -> bool:
    return bool(_LOOKS_LIKE_A_ROW.match(data))


def read(name: str, text: str, legend: Legend) -> Sheet:
    sheet = Sheet(name, posixpath.basename(name), relative=True)
    rows = [(line, fields) for line, row in enumerate(text.splitlines(), 1) if (fields := _fields(row))]
    for line, fields in rows:
        with sheet.row("This row", line):
            class_number, *values = numbers(fields)
            if len(values) < 4 or (len(values) > 5 and len(values) % 2 and not legend.keypoints):
                raise ValueError(f"it has {len(fields)} numbers, where a box has 5 and a polygon 7, 9, 11...")
            _add(sheet, legend, legend.name_of(class_number), values, line)
    if rows and not any(re.fullmatch(r"-?\d+(\.\d*)?", fields[0]) for _, fields in rows):
        raise LabelFileError(
            f"no row can be read; line {rows[0][0]} is {' '.join(rows[0][1])[:60]!r}. Each row must be "
            "`class x_centre y_centre width height`. Correct the file, or export it again."
        )
    return sheet


def _fields(row: str) -> list[str]:
    row = row.partition("#")[0]
    if "," in row:
        # Commas part the fields, unless spaces do and the numbers have decimal commas.
        row = row.replace(",", "." if "." not in row and re.search(r"\d\s+\d", row) else " ")
    return row.split()


def _add(sheet: Sheet, legend: Legend, label: str, values: list[float], line: int) -> None:
    if len(values) > 5 and not legend.keypoints:
        sheet.add_outline(label, zip(values[::2], values[1::2], strict=True), line)
        return
    x, y, width, height = values[:4]
    sheet.add_box(label, (x - width / 2, y - height / 2, x + width / 2, y + height / 2), line)
    if len(values) == 5:
        message = "The sixth number was taken for a score or a track id, and ignored."
        sheet.remarks.append(Remark("extra_column", message, line))
