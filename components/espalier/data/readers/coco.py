"""COCO JSON. Ids are looked up in the file's own tables, so they may start anywhere and have gaps."""

from typing import Any

from espalier.data.readers.sheet import Remark, Sheet, declared_size, numbers, split_named_by


def recognises(document: Any) -> bool:
    return isinstance(document, dict) and {"images", "annotations", "categories"} <= document.keys()


def read(name: str, document: dict[str, Any]) -> list[Sheet]:
    classes = _by_id(document["categories"], "categories")
    split = split_named_by(name)
    sheets = {
        image_id: Sheet(
            name,
            str(image["file_name"]),
            declared_size=declared_size(image.get("width"), image.get("height")),
            split=split,
        )
        for image_id, image in _by_id(document["images"], "images").items()
    }
    for annotation in document["annotations"]:
        image_id = str(annotation["image_id"])
        if image_id not in sheets:
            sheets[image_id] = Sheet(name, f"image id {image_id}")
        sheet = sheets[image_id]
        row = f"Annotation {annotation.get('id')} of {sheet.reference}"
        if annotation.get("iscrowd") in {1, "1"}:
            sheet.remarks.append(Remark("crowd", f"{row} was left out: it marks a crowd, not one object.", None))
            continue
        with sheet.row(row):
            _add(sheet, annotation, classes)
    return list(sheets.values())


def _add(sheet: Sheet, annotation: dict[str, Any], classes: dict[str, Any]) -> None:
    category = str(annotation["category_id"])
    if category not in classes:
        raise ValueError(f"category {category} is not in `categories`")
    label = classes[category]["name"]
    if annotation.get("bbox") or not annotation.get("segmentation"):
        x, y, width, height = numbers(annotation["bbox"])
        sheet.add_box(label, (x, y, x + width, y + height))
    else:
        flat = [value for polygon in annotation["segmentation"] for value in polygon]
        sheet.add_outline(label, zip(flat[::2], flat[1::2], strict=True))


def _by_id(rows: list[dict[str, Any]], table: str) -> dict[str, dict[str, Any]]:
    by_id: dict[str, dict[str, Any]] = {}
    for row in rows:
        if by_id.setdefault(str(row["id"]), row) != row:
            raise ValueError(f"two different `{table}` have the id {row['id']}")
    return by_id
