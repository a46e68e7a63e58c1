"""Stock pretrained weights, which are downloaded only on request."""

import hashlib
import http.client
import urllib.request
from pathlib import Path

from platformdirs import user_data_path

from espalier_edge.errors import InputError
from espalier_edge.files import write_durably

RELEASES = "https://github.com/ultralytics/assets/releases/download"
PUBLISHED = {
    "yolo11n": ("v8.3.0", "0ebbc80d4a7680d14987a577cd21342b65ecfd94632bd9a8da63ae6417644ee1"),
    "yolo26n": ("v8.4.0", "9b09cc8bf347f0fc8a5f7657480587f25db09b34bf33b0652110fb03a8ad4fef"),
}
"""Each one's release and SHA-256."""

_MOST_BYTES = 2**26


def place_of(name: str) -> Path:
    return user_data_path("espalier") / "weights" / f"{name}.pt"


def fetch(name: str, url: str | None = None) -> Path:
    """`url` is a mirror's copy of the file, which must have the same checksum."""
    if name not in PUBLISHED:
        raise InputError(f"There are no published weights for {name}. Choose from {', '.join(PUBLISHED)}.")
    release, checksum = PUBLISHED[name]
    url, place = url or f"{RELEASES}/{release}/{name}.pt", place_of(name)
    if place.exists() and hashlib.sha256(place.read_bytes()).hexdigest() == checksum:
        return place
    try:
        with urllib.request.urlopen(url, timeout=30) as reply:
            data = reply.read(_MOST_BYTES)
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise InputError(
            f"{url} cannot be fetched ({error}). Name a mirror with --url, or copy it to {place}."
        ) from error
    if hashlib.sha256(data).hexdigest() != checksum:
        raise InputError(f"{url} does not have the published checksum of {name}, and was discarded.")
    write_durably(place, data)
    return place
