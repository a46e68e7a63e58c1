"""Fetches a bundle through The Update Framework, going on from where a broken download ended."""

from collections.abc import Iterator
from pathlib import Path

from tuf.api import exceptions
from tuf.ngclient import FetcherInterface, Updater

from espalier_edge.agent.link import Link, LinkError
from espalier_edge.agent.protocol import target_of

_CHUNK_BYTES = 2**16


class RefusedError(Exception):
    """What the controller sent is not what the fleet's keys signed."""


class _Fetcher(FetcherInterface):
    def __init__(self, link: Link) -> None:
        self._link = link

    def _fetch(self, url: str) -> Iterator[bytes]:
        try:
            with self._link.opened("GET", url) as reply:
                yield from reply.stream(_CHUNK_BYTES)
        except LinkError as error:
            if error.status == 404:  # how TUF learns that there is no newer root
                raise exceptions.DownloadHTTPError(str(error), error.status) from error
            raise


class Updates:
    def __init__(self, link: Link, root: str, folder: Path) -> None:
        self._link, self._root = link, root.encode()
        self._trusted, self._downloads = folder / "trusted", folder / "downloads"

    def fetch(self, bundle: str) -> bytes:
        """The verified zip. An OSError is worth another try."""
        for folder in (self._trusted, self._downloads):
            folder.mkdir(parents=True, exist_ok=True)
        partial = self._downloads / target_of(bundle)
        try:
            fetcher = _Fetcher(self._link)
            updater = Updater(str(self._trusted), "/v1/updates/metadata/", fetcher=fetcher, bootstrap=self._root)
            if not (signed := updater.get_targetinfo(partial.name)):
                raise RefusedError("it is not signed")
            self._download(partial, signed.length)
            packed = partial.read_bytes()
            partial.unlink()
            signed.verify_length_and_hashes(packed)
        except exceptions.ExpiredMetadataError as error:
            raise OSError(f"the update has expired, or this device's clock is wrong ({error})") from error
        except (exceptions.RepositoryError, exceptions.DownloadError) as error:
            raise RefusedError(f"{type(error).__name__}: {error}") from error
        return packed

    def _download(self, partial: Path, length: int) -> None:
        for other in set(self._downloads.iterdir()) - {partial}:
            other.unlink()
        with partial.open("ab") as file:
            if file.tell() >= length:
                return
            wanted = {"Range": f"bytes={file.tell()}-"}
            with self._link.opened("GET", f"/v1/updates/bundles/{partial.name}", wanted) as reply:
                if reply.status != 206:  # a proxy has sent it all
                    file.truncate(0)
                    file.seek(0)
                while file.tell() < length and (chunk := reply.read1(min(_CHUNK_BYTES, length - file.tell()))):
                    file.write(chunk)
                    file.flush()
