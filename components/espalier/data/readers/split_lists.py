"""The split that a data set came with: from lists such as `train.txt`, or from its folders' names."""

import posixpath

from espalier.data.pairing import PhotoIndex
from espalier.data.readers.documents import parse_text, parse_yaml
from espalier.data.readers.sheet import LabelFileError, split_named_by
from espalier.data.sources.base import Source, suffix_of


def listed_splits(source: Source, photos: PhotoIndex) -> dict[str, set[str]]:
    """The splits that list files put each photo in; more than one is a leak."""
    splits: dict[str, set[str]] = {}
    for name, split in _list_files(source, photos).items():
        try:
            references = [line.strip() for line in parse_text(source.read(name)).splitlines() if line.strip()]
        except LabelFileError:
            continue  # a split is only a suggestion, and is dealt anew where it is missing
        for match in photos.match(name, references):
            if len(match) == 1:
                splits.setdefault(match[0], set()).add(split)
    return splits


def _list_files(source: Source, photos: PhotoIndex) -> dict[str, str]:
    texts = {name for name in source.names if suffix_of(name) == ".txt" and not photos.has_namesake(name)}
    lists = {name: split for name in sorted(texts) if (split := split_named_by(posixpath.basename(name)))}
    for name in source.names:
        if suffix_of(name) not in {".yaml", ".yml"}:
            continue
        try:
            document = parse_yaml(source.read(name))
        except LabelFileError:
            continue  # reported where it is needed, for class names
        for key, path in document.items() if isinstance(document, dict) else ():
            if (split := split_named_by(str(key))) and isinstance(path, str):
                # The paths in these files seldom resolve on another machine, so only the last part counts.
                below = (text for text in sorted(texts) if text.startswith(posixpath.dirname(name)))
                lists |= {text: split for text in below if posixpath.basename(text) == posixpath.basename(path)}
    return lists
