"""Between the registry and a fleet: champions go out, and rollbacks come back."""

from typing import Any

from espalier.registry.index import Version
from espalier.registry.registry import Registry
from espalier.registry.settings import FleetSettings
from espalier_fleet.client import Fleet
from espalier_fleet.plan import Expected


def heed_rollbacks(registry: Registry, fleet: FleetSettings) -> None:
    """What either has blocked, both block. The controller may have no way to the registry, so every run does this."""
    if not fleet.url:
        return
    controller = Fleet(fleet.url)
    blocked = controller.blocked()
    for bundle, reason in blocked.items():
        registry.block_bundle(bundle, reason)
    index = registry.index()
    for number, reason in index.blocked.items():
        if (bundle := index.numbered(number).bundle) not in blocked:
            controller.block(bundle, reason)


def roll_out(
    registry: Registry, version: Version, profile: str, fleet: FleetSettings, again: bool = False
) -> dict[str, Any]:
    assert fleet.url
    seen = [each.get("rivals", {}).get("champion") for each in version.decisions if each["profile"] == profile]
    expected = Expected.model_validate(next(filter(None, reversed(seen)), {}))
    return Fleet(fleet.url).roll_out(
        registry.bundle(version), f"version {version.number}", profile, fleet, expected, again
    )
