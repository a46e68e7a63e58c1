"""Finds the photo that a label file means, though paths are stale and names recur in other folders."""

import posixpath
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from espalier.data.readers.sheet import split_named_by
from espalier.data.sources.base import suffix_of
from espalier_edge.photos import PHOTO_SUFFIXES

_NAMED_AFTER_THE_PHOTO = (".txt", ".xml", ".json")


class PhotoIndex:
    def __init__(self, names: Iterable[str]) -> None:
        self._by_stem: dict[str, dict[str, list[str]]] = defaultdict(dict)
        self._folders = set[str]()
        for name in names:
            self._folders.add(posixpath.dirname(name))
            self._by_stem[_stem(name)].setdefault(posixpath.dirname(name), []).append(name)

    def has_namesake(self, label_file: str) -> bool:
        return _stem(label_file.replace("\\", "/")) in self._by_stem

    def match(self, label_file: str, references: Sequence[str], split: str | None = None) -> list[list[str]]:
        """For each reference, the photos that fit best: one, or else none or several.

        The references come from one place, so their photos lie about equally near it. One whose only namesake
        is further off than the rest has lost its photo, and must not take another batch's.
        """
        near = posixpath.dirname(label_file)
        split = split or split_named_by(label_file)
        paths = [reference.replace("\\", "/") for reference in references]
        ranked = [self._best(path, near, split) for path in paths]
        distances = Counter(nearness for nearness, names in ranked if names)
        usual = max(distances, key=lambda nearness: (distances[nearness], nearness), default=())
        return [
            names if nearness >= usual or self._written_folder(path, near) is not None else []
            for path, (nearness, names) in zip(paths, ranked, strict=True)
        ]

    def _written_folder(self, reference: str, near: str) -> str | None:
        """The reference's folder, if that holds photos: from the label file's folder, or from one above it."""
        written, above = posixpath.dirname(reference), _parts(near)
        bases = ("/".join(above[:depth]) for depth in range(len(above), -1, -1)) if written else ()
        folders = (posixpath.normpath(posixpath.join(base, written)) for base in bases)
        return next((folder for folder in folders if folder in self._folders), None)

    def _best(self, reference: str, near: str, split: str | None) -> tuple[tuple[int, ...], list[str]]:
        folders = self._by_stem.get(_stem(reference))
        if not folders:
            return (), []
        written = posixpath.dirname(reference)
        # Frame numbers can recur in thousands of folders; the usual layouts need no search through them.
        direct = () if written else (near, "images".join(near.rsplit("labels", 1)))
        choices = [folder for folder in direct if folder in folders][:1] or folders
        if (named := self._written_folder(reference, near)) is not None:
            if named not in folders:
                return (), []
            choices = [named]
        fits = {folder: (_shared_tail(written, folder), _nearness(near, folder, split)) for folder in choices}
        best = max(fits.values())
        tied = sorted(folder for folder, fit in fits.items() if fit == best)
        # A bare name means the photo in a folder, rather than its namesakes further down.
        if all(folder.startswith(posixpath.join(tied[0], "")) for folder in tied[1:]):
            tied = tied[:1]
        names = [name for folder in tied for name in folders[folder]]
        return best[1], _closest_spelling(posixpath.basename(reference), names)


def _closest_spelling(base: str, names: list[str]) -> list[str]:
    """Of `a.jpg`, `a.png` and `A.jpg`, those that the reference tells apart."""
    if len(names) == 1:
        return names
    stem = posixpath.splitext(base)[0]
    exact = [name for name in names if posixpath.basename(name) in {base, stem}]
    return exact or [name for name in names if posixpath.splitext(posixpath.basename(name))[0] == stem] or names


def _stem(path: str) -> str:
    base = posixpath.basename(path)
    if suffix_of(base) in _NAMED_AFTER_THE_PHOTO:
        base = posixpath.splitext(base)[0]
    if suffix_of(base) in PHOTO_SUFFIXES:
        base = posixpath.splitext(base)[0]
    # macOS stores accents apart from their letters, and neither it nor Windows minds case.
    return unicodedata.normalize("NFC", base).casefold()


@lru_cache(maxsize=2**16)
def _nearness(label_folder: str, photo_folder: str, split: str | None) -> tuple[int, ...]:
    photo_split = split_named_by(photo_folder)
    same_split = 0 if None in (split, photo_split) else 1 if split == photo_split else -1
    shared_head = len(posixpath.commonprefix([_parts(label_folder), _parts(photo_folder)]))
    return shared_head, same_split, _shared_tail(label_folder, photo_folder)


@lru_cache(maxsize=2**16)
def _shared_tail(first: str, second: str) -> int:
    return len(posixpath.commonprefix([_parts(first)[::-1], _parts(second)[::-1]]))


def _parts(folder: str) -> list[str]:
    return [part for part in folder.split("/") if part]
