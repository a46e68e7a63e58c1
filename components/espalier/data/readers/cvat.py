"""CVAT XML 1.1, for images and for video."""

from itertools import count, islice
from xml.etree.ElementTree import Element

from espalier.data.readers.documents import line_of
from espalier.data.readers.outlines import ellipse, rectangle
from espalier.data.readers.sheet import Sheet, declared_size, numbers, split_named_by
from espalier.data.sources.base import MAX_FILES


def recognises(root: Element) -> bool:
    return root.tag == "annotations"


def read(name: str, root: Element) -> list[Sheet]:
    sheets = []
    for image in root.iterfind("image"):
        subset = image.get("subset", "")
        sheet = Sheet(name, f"{subset}/{image.attrib['name']}".lstrip("/"), split=split_named_by(subset))
        sheet.declared_size = declared_size(image.get("width"), image.get("height"))
        for shape in image:
            _add(sheet, shape.get("label"), shape)
        sheets.append(sheet)

    size = declared_size(root.findtext(".//original_size/width"), root.findtext(".//original_size/height"))
    frames: dict[str, Sheet] = {}
    # A frame with nothing in it is in no track. A project's file does not say which task's frames are where.
    length = int(root.findtext("meta/task/size") or root.findtext("meta/job/size") or 0) if not sheets else 0
    first, step = int(root.findtext("meta/*/start_frame") or 0), root.findtext("meta/*/frame_filter") or "1"
    for frame in islice(count(first, int(step.removeprefix("step="))), min(length, MAX_FILES)):
        frames[f"frame_{frame:06}"] = Sheet(name, f"frame_{frame:06}", False, size, implied=True)
    for track in root.iterfind("track"):
        subset = track.get("subset", "")
        for shape in track.iterfind("*[@frame]"):
            reference = f"{subset}/frame_{int(shape.attrib['frame']):06}".lstrip("/")
            sheet = frames.setdefault(reference, Sheet(name, reference, False, size, split_named_by(subset)))
            if shape.get("outside") == "1":
                sheet.hidden += 1
            else:
                _add(sheet, track.get("label"), shape)
    return sheets + list(frames.values())


def _add(sheet: Sheet, label: str | None, shape: Element) -> None:
    line = line_of(shape)

    def values(*names: str) -> list[float]:
        return numbers(shape.get(name) for name in names)

    with sheet.row(f"This {shape.tag}", line):
        (degrees,) = numbers([shape.get("rotation", 0)])
        match shape.tag:
            case "box" if not degrees:
                sheet.add_box(label, values("xtl", "ytl", "xbr", "ybr"), line)
            case "box":
                x1, y1, x2, y2 = values("xtl", "ytl", "xbr", "ybr")
                sheet.add_outline(label, rectangle(x1, y1, x2, y2, degrees, ((x1 + x2) / 2, (y1 + y2) / 2)), line)
            case "polygon" | "polyline":
                sheet.add_outline(label, (point.split(",") for point in shape.attrib["points"].split(";")), line)
            case "ellipse":
                x, y, across, down = values("cx", "cy", "rx", "ry")
                sheet.add_outline(label, ellipse(x, y, across, down, degrees), line)
            case "mask":
                x, y, width, height = values("left", "top", "width", "height")
                sheet.add_outline(label, [(x, y), (x + width, y + height)], line)
            case "tag":
                pass
            case other:
                sheet.skip(other, label, line)
