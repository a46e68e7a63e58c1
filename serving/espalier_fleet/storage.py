"""A folder or an S3 prefix, as a store of named objects. The fleet, the registry and the cluster's pods use it."""

import random
import shutil
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from filelock import FileLock

from espalier_edge.errors import InputError
from espalier_edge.files import atomically, write_durably

S3_SCHEME = "s3://"
S3_CONNECTIONS = 16
S3_ADVICE = "Check the bucket's name, your AWS credentials and, for a store other than Amazon's, AWS_ENDPOINT_URL."

_MOST_RACES = 50
_LOST_RACE = ("PreconditionFailed", "ConditionalRequestConflict")
_ABSENT = ("NoSuchKey", "404")


class StoreError(InputError):
    """The store cannot be reached or written."""


class Store(ABC):
    """An object appears whole or not at all. Errors name `setting`."""

    def __init__(self, location: str, setting: str) -> None:
        self.location, self._setting = location.rstrip("/"), setting

    @abstractmethod
    def read(self, key: str) -> bytes | None: ...

    @abstractmethod
    def write(self, key: str, data: bytes) -> None: ...

    @abstractmethod
    def update(self, key: str, change: Callable[[bytes | None], bytes]) -> None:
        """Compare and swap. `change` is called again if another writer came first, and must never repeat a body."""

    @abstractmethod
    def keys(self, prefix: str) -> list[str]:
        """Of the objects below this folder."""

    @abstractmethod
    def has(self, key: str) -> bool: ...

    @abstractmethod
    def delete(self, key: str) -> None: ...

    @abstractmethod
    def upload(self, key: str, path: Path) -> None: ...

    @abstractmethod
    def download(self, key: str, path: Path) -> None: ...

    def check(self) -> None:
        """Raises now what a write would raise after hours of training."""
        self.write(".writable", b"")


def open_store(location: str, setting: str) -> Store:
    if location.startswith(S3_SCHEME):
        return _Bucket(location, setting)
    return _Folder(str(Path(location).expanduser().resolve()), setting)


def s3_client() -> Any:
    import boto3  # slow to import, and most stores are local
    from botocore.config import Config

    config = Config(max_pool_connections=S3_CONNECTIONS, connect_timeout=10, retries={"max_attempts": 2})
    return boto3.Session().client("s3", config=config)


class _Folder(Store):
    def read(self, key: str) -> bytes | None:
        with self._explained(key) as path:
            return path.read_bytes() if path.exists() else None

    def write(self, key: str, data: bytes) -> None:
        with self._explained(key) as path:
            write_durably(path, data)

    def update(self, key: str, change: Callable[[bytes | None], bytes]) -> None:
        with self._explained(key) as path, FileLock(path.with_name(f".{path.name}.lock")):
            self.write(key, change(self.read(key)))

    def keys(self, prefix: str) -> list[str]:
        paths = Path(self.location, prefix).rglob("[!.]*")
        return sorted(path.relative_to(self.location).as_posix() for path in paths if path.is_file())

    def has(self, key: str) -> bool:
        return Path(self.location, key).is_file()

    def delete(self, key: str) -> None:
        with self._explained(key) as path:
            path.unlink(missing_ok=True)

    def upload(self, key: str, path: Path) -> None:
        with self._explained(key) as target, atomically(target) as partial:
            shutil.copyfile(path, partial)

    def download(self, key: str, path: Path) -> None:
        with self._explained(key) as source, atomically(path) as partial:
            shutil.copyfile(source, partial)

    @contextmanager
    def _explained(self, key: str) -> Iterator[Path]:
        path = Path(self.location, key)
        try:
            yield path
        except OSError as error:
            raise StoreError(f"{self._setting}: {path} cannot be used ({error.strerror}). Check the folder.") from error


class _Bucket(Store):
    @cached_property
    def _client(self) -> Any:
        return s3_client()

    def read(self, key: str) -> bytes | None:
        return self._tagged(key)[0]

    def write(self, key: str, data: bytes) -> None:
        with self._explained(key) as place:
            self._client.put_object(**place, Body=data)

    def update(self, key: str, change: Callable[[bytes | None], bytes]) -> None:
        for race in range(_MOST_RACES):
            old, tag = self._tagged(key)
            new = change(old)
            with self._explained(key, unless=_LOST_RACE) as place:
                self._client.put_object(**place, Body=new, **({"IfMatch": tag} if tag else {"IfNoneMatch": "*"}))
                return
            if self.read(key) == new:  # the write went through, its answer was lost, and the retry met it
                return
            time.sleep(random.uniform(0, 0.02 * race))
        raise StoreError(f"{self._setting}: other writers keep changing {self.location}/{key}. Try again.")

    def keys(self, prefix: str) -> list[str]:
        with self._explained(f"{prefix}/") as place:
            pages = self._client.get_paginator("list_objects_v2").paginate(Bucket=place["Bucket"], Prefix=place["Key"])
            names = [entry["Key"].removeprefix(place["Key"]) for page in pages for entry in page.get("Contents", [])]
        return [f"{prefix}/{name}" for name in names]

    def has(self, key: str) -> bool:
        with self._explained(key, unless=_ABSENT) as place:
            return bool(self._client.head_object(**place))
        return False

    def delete(self, key: str) -> None:
        with self._explained(key) as place:
            self._client.delete_object(**place)

    def upload(self, key: str, path: Path) -> None:
        with self._explained(key) as place:
            self._client.upload_file(str(path), **place)

    def download(self, key: str, path: Path) -> None:
        with self._explained(key) as place, atomically(path) as partial, partial.open("wb") as file:
            shutil.copyfileobj(self._client.get_object(**place)["Body"], file, 2**20)

    def _tagged(self, key: str) -> tuple[bytes | None, str | None]:
        with self._explained(key, unless=_ABSENT) as place:
            reply = self._client.get_object(**place)
            return reply["Body"].read(), reply["ETag"]
        return None, None

    @contextmanager
    def _explained(self, key: str, unless: tuple[str, ...] = ()) -> Iterator[dict[str, str]]:
        from boto3.exceptions import Boto3Error
        from botocore.exceptions import BotoCoreError, ClientError

        bucket, _, name = f"{self.location}/{key}".removeprefix(S3_SCHEME).partition("/")
        try:
            yield {"Bucket": bucket, "Key": name}
        except (Boto3Error, BotoCoreError, ClientError) as error:
            if not (isinstance(error, ClientError) and error.response["Error"].get("Code") in unless):
                raise StoreError(f"{self._setting}: {self.location} cannot be used ({error}). {S3_ADVICE}") from error
