"""Writes a split data set as COCO, YOLO or Pascal VOC."""

import itertools
import posixpath
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ruamel.yaml import YAML

from espalier.data.dataset import SPLITS, Dataset
from espalier.data.examples import Example
from espalier.data.sources.base import SYNTHETIC_MARKER, suffix_of
from espalier.parallel import thread_map
from espalier_edge.errors import InputError
from espalier_edge.files import atomically, write_json, write_text
from espalier_edge.photos import PHOTO_SUFFIXES, decode, encode, format_of, within

Format = Literal["coco", "yolo", "voc"]


class _Item(NamedTuple):
    split: str
    name: str  # the source's base name, in a numbered folder if that is taken
    example: Example

    @property
    def stem(self) -> str:
        return posixpath.splitext(self.name)[0]

    def boxes(self) -> list[tuple[int, list[float]]]:
        corners = self.example.xyxy.astype(float).round(3).tolist()
        return list(zip(self.example.class_ids.tolist(), corners, strict=True))


def write_dataset(dataset: Dataset, read: Callable[[str], bytes], out: Path, to: Format, *, upright: bool) -> None:
    """With `upright`, a photo with an EXIF rotation is saved anew without one, for tools that would ignore it."""
    items = _items(dataset, read)
    try:
        with atomically(out.resolve()) as folder:

            def write_photo(item: _Item) -> None:
                path = folder / ("JPEGImages" if to == "voc" else f"images/{item.split}") / item.name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(_upright(item.example.read()) if upright else item.example.read())

            list(thread_map(write_photo, items))
            {"coco": _write_coco, "yolo": _write_yolo, "voc": _write_voc}[to](items, dataset.classes, folder)
            if dataset.synthetic:
                write_text(folder / SYNTHETIC_MARKER, "These photos were generated.\n")
    except OSError as error:
        raise InputError(f"{out} cannot be written ({error.strerror}). Name another folder.") from error


def _items(dataset: Dataset, read: Callable[[str], bytes]) -> list[_Item]:
    items, uses = [], Counter[str]()
    for file, split, example in zip(
        dataset.images["file"], dataset.images["split"], dataset.examples(read), strict=True
    ):
        if split in SPLITS:
            base = posixpath.basename(file)
            # A photo that was embedded in its label file has that file's name.
            base = base if suffix_of(base) in PHOTO_SUFFIXES else f"{posixpath.splitext(base)[0]}.jpg"
            stem = posixpath.splitext(base)[0].casefold()
            uses[stem] += 1
            items.append(_Item(split, base if uses[stem] == 1 else f"{uses[stem]}/{base}", example))
    return items


def _upright(data: bytes) -> bytes:
    if decode(data, within(1)).exif_orientation == 1:
        return data
    return encode(decode(data).pixels, format_of(data))


def _write_coco(items: list[_Item], classes: list[str], folder: Path) -> None:
    """Ids start at 1, because some tools refuse 0."""
    box_ids = itertools.count(1)
    for split in SPLITS:
        own = {image_id: item for image_id, item in enumerate(items, 1) if item.split == split}
        images = [
            {"id": n, "file_name": f"images/{split}/{name}", "width": example.width, "height": example.height}
            for n, (_, name, example) in own.items()
        ]
        annotations = [
            {
                "id": next(box_ids),
                "image_id": image_id,
                "category_id": class_id + 1,
                "bbox": [x1, y1, round(x2 - x1, 3), round(y2 - y1, 3)],
                "area": round((x2 - x1) * (y2 - y1), 3),
                "iscrowd": 0,
            }
            for image_id, item in own.items()
            for class_id, (x1, y1, x2, y2) in item.boxes()
        ]
        categories = [{"id": n, "name": name} for n, name in enumerate(classes, 1)]
        write_json(
            folder / f"{split}.json",
            {"info": {}, "images": images, "annotations": annotations, "categories": categories},
        )


def _write_yolo(items: list[_Item], classes: list[str], folder: Path) -> None:
    for item in items:
        width, height = item.example.width, item.example.height
        rows = (
            f"{class_id} {(x1 + x2) / 2 / width:.7f} {(y1 + y2) / 2 / height:.7f} "
            f"{(x2 - x1) / width:.7f} {(y2 - y1) / height:.7f}\n"
            for class_id, (x1, y1, x2, y2) in item.boxes()
        )
        write_text(folder / "labels" / item.split / f"{item.stem}.txt", "".join(rows))
    yaml = YAML()
    # ultralytics reads YAML 1.1, where a bare `no` is not text.
    yaml.version = (1, 1)
    yaml.dump(
        {**{split: f"images/{split}" for split in SPLITS}, "names": dict(enumerate(classes))}, folder / "data.yaml"
    )


def _write_voc(items: list[_Item], classes: list[str], folder: Path) -> None:
    def add(parent: Element, **values: object) -> None:
        for tag, value in values.items():
            SubElement(parent, tag).text = str(value)

    for item in items:
        root = Element("annotation")
        add(root, filename=item.name)
        add(SubElement(root, "size"), width=item.example.width, height=item.example.height, depth=3)
        for class_id, corners in item.boxes():
            entry = SubElement(root, "object")
            add(entry, name=classes[class_id], difficult=0)
            x1, y1, x2, y2 = (f"{corner:.3f}".rstrip("0").rstrip(".") for corner in corners)
            add(SubElement(entry, "bndbox"), xmin=x1, ymin=y1, xmax=x2, ymax=y2)
        indent(root)
        write_text(folder / "Annotations" / f"{item.stem}.xml", tostring(root, "unicode") + "\n")
    for split in SPLITS:
        stems = "".join(f"{item.stem}\n" for item in items if item.split == split)
        write_text(folder / "ImageSets" / "Main" / f"{split}.txt", stems)
