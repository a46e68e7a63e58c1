"""An S3 prefix. Each object is fetched once for each version of it, into the user's cache."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from espalier.data.memo import cache_folder
from espalier.data.sources.base import Source, is_litter
from espalier.parallel import thread_map
from espalier_edge.errors import InputError
from espalier_edge.files import atomically
from espalier_fleet.storage import S3_ADVICE, S3_CONNECTIONS, S3_SCHEME, s3_client


class Bucket(Source):
    def __init__(self, location: str) -> None:
        super().__init__(location)
        self._bucket, _, prefix = location.removeprefix(S3_SCHEME).partition("/")
        self._prefix = f"{prefix.rstrip('/')}/".lstrip("/")
        self._objects: dict[str, dict[str, Any]] = {}
        self._mirror = cache_folder() / "s3"

    @cached_property
    def _client(self) -> Any:
        return s3_client()

    def _list(self) -> Iterator[str]:
        with self._explained(""):
            for page in self._client.get_paginator("list_objects_v2").paginate(
                Bucket=self._bucket, Prefix=self._prefix
            ):
                for entry in page.get("Contents", []):
                    name = entry["Key"].removeprefix(self._prefix)
                    if not any(map(is_litter, name.split("/"))):
                        self._objects[name] = entry
                        yield name

    def listing_digest(self) -> str:
        """Changes whenever an object does, and downloads nothing."""
        listing = [(name, self._objects[name]["ETag"]) for name in self.names]
        return hashlib.sha256(repr(listing).encode()).hexdigest()

    @cached_property
    def _files(self) -> dict[str, Path]:
        return dict(zip(self.names, thread_map(self._fetch, self.names, S3_CONNECTIONS), strict=True))

    def _fetch(self, name: str) -> Path:
        entry = self._objects[name]
        self._check_size(name, entry["Size"])
        # Named by a hash, so that no key can steer where we write.
        identity = f"{self._client.meta.endpoint_url} {self._bucket} {entry['Key']} {entry['ETag']}"
        digest = hashlib.sha256(identity.encode()).hexdigest()
        path = self._mirror / digest[:2] / digest
        if not path.exists():
            with self._explained(name), atomically(path) as partial:
                reply = self._client.get_object(Bucket=self._bucket, Key=entry["Key"], IfMatch=entry["ETag"])
                partial.write_bytes(reply["Body"].read())
        return path

    def read(self, name: str) -> bytes:
        return self._files[name].read_bytes()

    def _stamp(self, name: str) -> str:
        return self._files[name].name

    @contextmanager
    def _explained(self, name: str) -> Iterator[None]:
        from botocore.exceptions import BotoCoreError, ClientError

        try:
            yield
        except (BotoCoreError, ClientError) as error:
            raise InputError(f"data.source: {self.describe(name)} cannot be read ({error}). {S3_ADVICE}") from error
