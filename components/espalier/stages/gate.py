"""Judges each winner on the test split, against its profile's champion. Only the gate scores on test."""

from pathlib import Path

from espalier.data.dataset import Dataset
from espalier.evaluation.settings import GateSettings
from espalier.registry.fleet_link import heed_rollbacks
from espalier.registry.registry import Registry
from espalier.registry.releasing import Release, winners_in
from espalier.registry.settings import FleetSettings, RegistrySettings
from espalier_edge.files import write_json


def run(
    gate: GateSettings,
    registry: RegistrySettings,
    fleet: FleetSettings,
    winner: Path,
    photos: Path,
    test_set: Path,
    decision: Path,
) -> None:
    release = Release(gate, Registry(registry), winner, photos, Dataset.load(test_set))
    heed_rollbacks(release.registry, fleet)
    write_json(decision / "decision.json", {profile: release.decide(profile) for profile in winners_in(winner)})
