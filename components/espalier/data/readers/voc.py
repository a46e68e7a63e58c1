"""Pascal VOC: one XML file for each photo."""

import posixpath
from xml.etree.ElementTree import Element

from espalier.data.readers.documents import line_of
from espalier.data.readers.sheet import Sheet, declared_size


def recognises(root: Element) -> bool:
    return root.tag == "annotation"


def read(name: str, root: Element) -> list[Sheet]:
    # Files are renamed in pairs far more often than `<filename>` is kept up to date.
    sheet = Sheet(name, posixpath.basename(name))
    sheet.declared_size = declared_size(root.findtext("size/width"), root.findtext("size/height"))
    for item in root.iterfind("object"):
        with sheet.row("This object", line_of(item)):
            corners = [item.findtext(f"bndbox/{side}") for side in ("xmin", "ymin", "xmax", "ymax")]
            sheet.add_box(item.findtext("name"), corners, line_of(item))
    return [sheet]
