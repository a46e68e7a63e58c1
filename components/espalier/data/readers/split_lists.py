"""The split that a data set came with: from lists such as `train.txt`, or from its folders' names."""

import posixpath
from functools import partial

from espalier.data.findings import Finding
from espalier.data.readers.documents import parse_list, parse_yaml
from espalier.data.readers.pairing import PhotoIndex
from espalier.data.readers.sheet import LabelFileError, split_named_by
from espalier.data.sources.base import Source, suffix_of


def listed_splits(source: Source, photos: PhotoIndex, findings: list[Finding]) -> dict[str, set[str]]:
    """The splits that list files put each photo in; more than one is a leak."""
    splits: dict[str, set[str]] = {}
    for name, split in _list_files(source, photos).items():
        # Only warnings: a split is a suggestion, and is dealt anew where it is missing.
        warning = partial(Finding, "warning", "split_list_unused", source.describe(name))
        try:
            entries = {line: entry for line, entry in enumerate(parse_list(source.read(name)), 1) if entry}
        except LabelFileError as error:
            findings.append(warning(f"This list of {split} photos was not used: {error}"))
            continue
        unused = []
        for line, match in zip(entries, photos.match(name, list(entries.values())), strict=True):
            if len(match) == 1:
                splits.setdefault(match[0], set()).add(split)
            else:
                unused.append(line)
        if unused:
            message = (
                f"{len(unused):,} of its {len(entries):,} lines fit no photo, or several, and were not used; the first "
                f"is {entries[unused[0]][:80]!r}. Give one photo's path on each line."
            )
            findings.append(warning(message, unused[0]))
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
