"""Which device runs what, and how far each rollout is."""

from collections import Counter
from datetime import UTC, datetime
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from espalier_edge.agent.protocol import Report
from espalier_fleet.controller import Controller
from espalier_fleet.records import Device, Rollout

_ROLLOUTS_SHOWN, _DEVICES_SHOWN, _AUDITS_SHOWN = 20, 500, 30
_TEMPLATES = Environment(loader=PackageLoader(__package__, ""), autoescape=True, undefined=StrictUndefined)


def status_of(controller: Controller) -> dict[str, Any]:
    online, rollouts = controller.online(), list(controller.rollouts.values())
    labels = {rollout.bundle: rollout.label for rollout in rollouts}
    shown = [each for each in rollouts if each.active or each.number > len(rollouts) - _ROLLOUTS_SHOWN]
    return {
        "rollouts": [_progress(controller, rollout) for rollout in shown],
        "devices": [_standing(controller, each, each.name in online, labels) for each in controller.devices.values()],
        "blocked": {bundle: block.reason for bundle, block in controller.blocks.items()},
    }


def status_page(controller: Controller) -> str:
    status = status_of(controller)
    # In a large fleet, those that need looking at come first.
    devices = sorted(status["devices"], key=lambda device: (device["state"] == "current", device["name"]))
    return _TEMPLATES.get_template("status.html").render(
        rollouts=status["rollouts"][::-1],
        devices=devices[:_DEVICES_SHOWN],
        states=Counter(device["state"] for device in devices),
        audit=controller.database.audit(_AUDITS_SHOWN)[::-1],
    )


def _progress(controller: Controller, rollout: Rollout) -> dict[str, Any]:
    devices = controller.covered_by(rollout)
    sightings = filter(None, (controller.sightings.get(device.name) for device in devices))
    return rollout.model_dump(include={"number", "bundle", "label", "profile", "state", "reason"}) | {
        "groups": rollout.plan.groups,
        "wave": rollout.wave + 1,
        "waves": len(rollout.plan.waves),
        "running_it": sum(sighting.report.bundle == rollout.bundle for sighting in sightings),
        "devices": len(devices),
    }


def _standing(controller: Controller, device: Device, online: bool, labels: dict[str, str]) -> dict[str, Any]:
    sighting = controller.sightings.get(device.name)
    report = sighting.report if sighting else Report()
    meant, _ = controller.meant_for(device, report.bundle)
    failure = report.failure.reason if report.failure and report.failure.bundle == meant else None
    latest = next((each for each in reversed(controller.rollouts.values()) if each.profile == device.profile), None)
    failure = failure or (latest.excused.get(device.name) if latest and latest.state != "rolled_back" else None)
    states = {
        "revoked": not device.token_hash,
        "offline": not online,
        "failed": failure,
        "updating": meant not in (None, report.bundle),
        "no model": not report.bundle,
        "blocked model": report.bundle in controller.blocks,
        "current": True,
    }
    return {
        **device.model_dump(exclude={"token_hash"}),
        **report.model_dump(include={"bundle", "runtime", "frames", "errors", "median_ms"}),
        "label": labels.get(report.bundle or "", ""),
        "state": next(state for state, holds in states.items() if holds),
        "remark": failure or report.trouble or "",
        "seen": sighting and datetime.fromtimestamp(sighting.time, UTC).isoformat(timespec="seconds"),
    }
