"""Records the winner in the registry, whatever the verdict; only `promote` moves the champion."""

from pathlib import Path

from espalier.registry.registry import Registry
from espalier.registry.settings import RegistrySettings
from espalier_edge.bundle import Bundle
from espalier_edge.files import read_json, write_json


def run(registry: RegistrySettings, winner: Path, decision: Path, registration: Path) -> None:
    entry = Registry(registry).register(
        Bundle.open(winner / "bundle"),
        winner / "checkpoint",
        read_json(winner / "trained_on.json"),
        read_json(decision / "decision.json"),
    )
    write_json(registration / "registration.json", {"version": entry.version, "bundle": str(entry.bundle.path)})
