"""What decoding a photo tells about it. Each photo is decoded once, whatever it is called."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from espalier.data.memo import Memo
from espalier_edge.photos import PhotoError, decode


class Facts(NamedTuple):
    width: int = 0
    height: int = 0
    exif_orientation: int = 1
    fault: str | None = None


def survey(hashes: Sequence[str], read: Callable[[int], bytes]) -> Iterator[Facts]:
    for value in Memo("survey-1").values(hashes, lambda position: json.dumps(_facts(read(position))).encode()):
        yield Facts(*json.loads(value))


def _facts(data: bytes) -> Facts:
    try:
        photo = decode(data, (1, 1))
    except PhotoError as error:
        return Facts(fault=str(error))
    return Facts(photo.width, photo.height, photo.exif_orientation)
