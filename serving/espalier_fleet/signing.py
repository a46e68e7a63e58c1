"""The repository of updates, signed as The Update Framework prescribes.

The root key signs only the list of keys, so it can be kept offline. The online key signs the rest.
"""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from cryptography.hazmat.primitives.serialization import load_pem_private_key
from securesystemslib.signer import CryptoSigner
from tuf.api.metadata import Metadata, MetaFile, Root, Snapshot, TargetFile, Targets, Timestamp

from espalier_edge.agent.protocol import target_of
from espalier_edge.errors import InputError
from espalier_edge.files import write_secret
from espalier_fleet.database import Audit, Database

_KIND = "metadata"
_ONLINE_ROLES = ("targets", "snapshot", "timestamp")
_ROOT_LIFE, _LIFE = timedelta(days=3650), timedelta(days=7)


class Repository:
    def __init__(self, database: Database, keys: Path) -> None:
        self._database, self._keys = database, keys
        self.files = database.documents(_KIND)
        if not self.files:
            self._new_keys(Root(consistent_snapshot=False, version=1), [], Audit("controller", "make keys", "fleet"))

    @property
    def root(self) -> str:
        return self.files["root.json"]

    def holds(self, bundle: str) -> bool:
        return target_of(bundle) in self._targets()

    def publish(self, bundle: str, packed: bytes) -> None:
        target = TargetFile.from_data(target_of(bundle), packed, ["sha256"])
        self._sign(self._targets() | {target.path: target}, Audit("operator", "publish", bundle))

    def withdraw(self, bundle: str) -> None:
        kept = {name: target for name, target in self._targets().items() if name != target_of(bundle)}
        self._sign(kept, Audit("controller", "unpublish", bundle))

    def renew(self) -> None:
        """Re-sign whatever has passed half its life. Without its key, the root is left as it is."""
        now, root = datetime.now(UTC), self._signed("root")
        if root.expires - now < _ROOT_LIFE / 2 and self._key_file(root, "root").exists():
            root.version += 1
            self._sign(self._targets(), Audit("controller", "renew root", "fleet"), root, [self._signer(root, "root")])
        elif self._signed("timestamp").expires - now < _LIFE / 2:
            self._sign(self._targets(), Audit("controller", "re-sign", "fleet"))

    def rotate(self) -> None:
        """Replace both keys. Devices follow by themselves, because the old root key signs the change."""
        root = self._signed("root")
        old_files = [self._key_file(root, role) for role in ("root", "targets")]
        outgoing = self._signer(root, "root")
        self._new_keys(
            Root(consistent_snapshot=False, version=root.version + 1),
            [outgoing],
            Audit("operator", "rotate keys", "fleet"),
        )
        for path in old_files:
            path.unlink(missing_ok=True)

    def _new_keys(self, root: Root, outgoing: list[CryptoSigner], audit: Audit) -> None:
        for roles in (("root",), _ONLINE_ROLES):
            signer = CryptoSigner.generate_ed25519()
            for role in roles:
                root.add_key(signer.public_key, role)
            write_secret(self._key_file(root, roles[0]), signer.private_bytes)
        self._sign(self._targets(), audit, root, [*outgoing, self._signer(root, "root")])

    def _sign(
        self,
        targets: Mapping[str, TargetFile],
        audit: Audit,
        root: Root | None = None,
        root_signers: list[CryptoSigner] | None = None,
    ) -> None:
        now, files = datetime.now(UTC), {}
        if root:
            root.expires = now + _ROOT_LIFE
            files["root.json"] = files[f"{root.version}.root.json"] = _text(root, root_signers or [])
        online = [self._signer(root or self._signed("root"), "targets")]
        version, expires = self._signed("timestamp").version + 1 if self.files else 1, now + _LIFE
        listed = MetaFile(version)
        files["targets.json"] = _text(Targets(version, expires=expires, targets=dict(targets)), online)
        files["snapshot.json"] = _text(Snapshot(version, expires=expires, meta={"targets.json": listed}), online)
        files["timestamp.json"] = _text(Timestamp(version, expires=expires, snapshot_meta=listed), online)
        self._database.store([(_KIND, name, text) for name, text in files.items()], audit)
        self.files = self.files | files

    def _signed(self, role: str) -> Any:
        return Metadata.from_bytes(self.files[f"{role}.json"].encode()).signed

    def _targets(self) -> dict[str, TargetFile]:
        return dict(self._signed("targets").targets) if self.files else {}

    def _key_file(self, root: Root, role: str) -> Path:
        return self._keys / f"{'root' if role == 'root' else 'online'}-{root.roles[role].keyids[0][:12]}.pem"

    def _signer(self, root: Root, role: str) -> CryptoSigner:
        path = self._key_file(root, role)
        try:
            private = load_pem_private_key(path.read_bytes(), None)
        except (OSError, ValueError) as error:
            raise InputError(f"The signing key {path} is missing or damaged. Put a good copy there.") from error
        return CryptoSigner(private, root.keys[root.roles[role].keyids[0]])  # type: ignore[arg-type]


def _text(signed: Any, signers: list[CryptoSigner]) -> str:
    metadata = Metadata(signed)
    for signer in signers:
        metadata.sign(signer, append=True)
    return metadata.to_bytes().decode()
