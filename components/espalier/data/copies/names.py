"""What file names add to the pixels' evidence.

Two tiles of one photo need not overlap. But where the tiles that do overlap nearly always share the start of their
names, that start names the photo, and links the rest of its tiles too.
"""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

_ROBOFLOW_COPY = re.compile(r"(.+)\.rf\.[0-9a-zA-Z]{16,}$")
# More files than this with one name before `.rf.` are different uploads called `image.jpg`.
_MOST_ROBOFLOW_COPIES = 60
_LEAST_LINKED_SHARE = 0.2
_EXPLAINED_SHARE = 0.9
_LEAST_FAMILIES = 3


def roboflow_keys(files: Sequence[str]) -> list[Hashable | None]:
    """Roboflow names each augmented copy after its original, then `.rf.` and a hash."""
    originals = [match and match[1] for match in map(_ROBOFLOW_COPY.match, map(_stem, files))]
    copies = Counter(originals)
    return [name if copies[name] <= _MOST_ROBOFLOW_COPIES else None for name in originals]


def family_keys(files: Sequence[str], pairs: Sequence[tuple[int, int]], largest: int) -> list[Hashable | None]:
    """The start of the name that `pairs`, the photos known to overlap, show to name one scene."""
    words = [tuple(re.split(r"[\W_]+", _ROBOFLOW_COPY.sub(r"\1", _stem(file)))) for file in files]
    # Batches are named in different ways, and each way is judged by itself.
    schemes = [(len(name), re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", name[0]))[:2]) for name in words]
    members, shared = defaultdict(list), defaultdict(list)
    linked: dict[Hashable, set[tuple[str, ...]]] = defaultdict(set)
    for photo, scheme in enumerate(schemes):
        members[scheme].append(photo)
    for first, second in pairs:
        if schemes[first] == schemes[second] and words[first] != words[second]:
            shared[schemes[first]].append(len(posixpath.commonprefix([words[first], words[second]])))
            linked[schemes[first]] |= {words[first], words[second]}

    keys: list[Hashable | None] = [None] * len(files)
    for scheme, lengths in shared.items():
        photos = members[scheme]
        depth = int(np.quantile(lengths, 1 - _EXPLAINED_SHARE, method="higher"))
        families = Counter(words[photo][:depth] for photo in photos)
        names = len({words[photo] for photo in photos})
        if len(families) >= _LEAST_FAMILIES and len(linked[scheme]) >= _LEAST_LINKED_SHARE * names:
            for photo in photos:
                if families[words[photo][:depth]] <= largest:
                    keys[photo] = words[photo][:depth]
    return keys


def _stem(file: str) -> str:
    return posixpath.splitext(posixpath.basename(file))[0]
