"""Hands each winner that is champion to the fleet, if one is named."""

from pathlib import Path

from espalier.registry.fleet_link import roll_out
from espalier.registry.registry import Registry
from espalier.registry.settings import FleetSettings, RegistrySettings
from espalier_edge.files import read_json, write_json


def run(fleet: FleetSettings, registry: RegistrySettings, registration: Path, rollouts: Path) -> None:
    models, started = Registry(registry), {}
    for profile, registered in read_json(registration / "registration.json").items():
        champion = models.index().champion(profile)
        if fleet.url and champion and champion.number == registered["version"]:
            started[profile] = roll_out(models, champion, profile, fleet)["number"]
    write_json(rollouts / "rollouts.json", started)
