"""Between the registry and a fleet: champions go out, and rollbacks come back."""

from typing import Any

from espalier.registry.index import Version
from espalier.registry.registry import Registry
from espalier.registry.settings import FleetSettings
from espalier_fleet.client import Fleet
from espalier_fleet.plan import Expected


def heed_rollbacks(registry: Registry, fleet: FleetSettings) -> None:
    """The controller may have no way to the registry, so every run asks it."""
    for bundle, reason in Fleet(fleet.url).blocked().items() if fleet.url else ():
        registry.block_bundle(bundle, reason)


def roll_out(
    registry: Registry, version: Version, profile: str, fleet: FleetSettings, again: bool = False
) -> dict[str, Any]:
    assert fleet.url
    seen = [each.get("rivals", {}).get("champion") for each in version.decisions if each["profile"] == profile]
    expected = Expected.model_validate(next(filter(None, reversed(seen)), {}))
    return Fleet(fleet.url).roll_out(
        registry.bundle(version), f"version {version.number}", profile, fleet, expected, again
    )


def withdraw(version: Version, reason: str, fleet: FleetSettings) -> None:
    if fleet.url:
        controller = Fleet(fleet.url)
        for rollout in controller.status()["rollouts"]:
            if rollout["bundle"] == version.bundle and rollout["state"] != "rolled_back":
                controller.command(rollout["number"], "rollback", reason)
                return
