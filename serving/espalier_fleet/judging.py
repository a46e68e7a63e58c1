"""A rollout's next move. Decides from the devices' reports alone, and reads and writes nothing."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from espalier_edge.agent.protocol import Comparison, Report
from espalier_fleet.records import Device, Rollout

_MOST_ERRORS_SHARE, _LEAST_ERRORS, _LEAST_SILENT = 0.01, 3, 2
_GAP_TO_AN_OLDER_MODEL = 0.3
_LEAST_OBJECTS, _LEAST_TIMED_FRAMES = 10, 10
# Of the way from the gap that the gate saw to complete disagreement.
_COUNT_GAP_ALLOWANCE = 0.35
_SLOWDOWN_ALLOWANCE, _NOTICEABLE_MS = 2, 5


class Move(NamedTuple):
    changes: dict[str, Any]
    said: str | None = None


def next_move(rollout: Rollout, devices: Sequence[Device], online: Mapping[str, Report], now: float) -> Move | None:
    """`devices` are those that it covers, and `online` the reports of those that have been heard from of late."""
    plan = rollout.plan
    reports = {device.name: online[device.name] for device in devices if device.name in online}
    members = {name: report for name, report in reports.items() if name in rollout.members}
    running = {name: report for name, report in members.items() if report.bundle == rollout.bundle}
    faults = {name: fault for name, report in members.items() if (fault := _fault_in(report, rollout))}
    failed, tried = len(faults) + len(rollout.excused), len(members) + len(rollout.excused)
    if faults and failed > (plan.tolerance * tried if rollout.wave else 0):
        name, fault = next(iter(faults.items()))
        return _rolled_back(f"{failed} of {tried} devices failed. {name}: {fault}")
    if faults:
        return Move(
            {"excused": rollout.excused | faults}, f"Sent back: {_listed([f'{n} ({faults[n]})' for n in faults])}"
        )
    if fault := _counts_fault(list(running.values()), rollout):
        return _rolled_back(f"Over {len(running)} devices, {fault}")
    if rollout.held:
        return None

    silent = [device.name for device in devices if device.name in rollout.members and device.name not in reports]
    if rollout.wave == 0 and len(silent) >= max(_LEAST_SILENT, len(members)):
        return _paused(
            rollout, f"{_listed(silent)} fell silent after being sent the model. Resume it, or roll it back."
        )
    installing = [
        name for name in members.keys() - running.keys() if now - rollout.members[name] < plan.patience_seconds
    ]
    lacking = math.ceil(plan.waves[rollout.wave] * len(devices)) - len(running) - len(installing)
    others = [device for device in devices if device.name in reports and device.name not in rollout.members]
    # The busiest go first, because they give evidence soonest.
    ready = [each.name for each in others if lacking > 0 and (each.may_update(now) or not reports[each.name].bundle)]
    if chosen := sorted(ready, key=lambda name: -reports[name].frames)[:lacking]:
        changes = {"members": rollout.members | dict.fromkeys(chosen, now), "soaking_since": None}
        return Move(changes, f"{_wave_name(rollout)}: sent to {_listed(chosen)}")
    if installing or (lacking > 0 and others) or not running:
        return None
    return _after_installing(rollout, list(running.values()), now)


def _after_installing(rollout: Rollout, running: list[Report], now: float) -> Move | None:
    plan = rollout.plan
    if len(running) > rollout.passed:  # a wave that added no device has nothing to soak
        if rollout.soaking_since is None:
            return Move({"soaking_since": now})
        if now - rollout.soaking_since < plan.soak_seconds:
            return None
    frames = sum(report.comparison.frames if report.previous else report.frames for report in running)
    compared = [report.comparison.objects for report in running if report.previous]
    if rollout.wave == 0 and (frames < plan.min_frames or (compared and sum(compared) < plan.min_objects)):
        wanted = (
            f"{plan.min_frames} frames"
            if frames < plan.min_frames
            else f"{plan.min_objects} objects (fleet.min_objects)"
        )
        return _paused(rollout, f"The canary has seen under {wanted}. It goes on by itself once it has.")
    said = f"{_wave_name(rollout)} passed, with {len(running)} running it and {frames:,} frames"
    if rollout.wave == len(plan.waves) - 1:
        return Move({"state": "done", "reason": ""}, f"{said}; done")
    onward = {"wave": rollout.wave + 1, "passed": len(running), "soaking_since": None}
    return Move({"state": "running", "reason": "", **onward}, said)


def _fault_in(report: Report, rollout: Rollout) -> str | None:
    if report.failure and (report.failure.bundle, report.failure.rollout) == (rollout.bundle, rollout.number):
        return report.failure.reason
    if report.bundle != rollout.bundle:
        return None
    if report.errors >= max(_LEAST_ERRORS, _MOST_ERRORS_SHARE * (report.frames + report.errors)):
        return f"the model failed on {report.errors} of {report.frames + report.errors} frames"
    limit, both = rollout.plan.max_latency_ms, report.comparison
    if limit and report.frames >= _LEAST_TIMED_FRAMES and (report.median_ms or 0) > limit:
        return f"a frame takes {report.median_ms:.1f} ms, over the limit of {limit:g}"
    allowed_ms = _SLOWDOWN_ALLOWANCE * max(1, rollout.expected.slowdown) * both.old_ms + _NOTICEABLE_MS
    if _as_at_the_gate(report, rollout) and both.frames >= _LEAST_TIMED_FRAMES and both.new_ms > allowed_ms:
        return f"a frame takes {both.new_ms:.1f} ms, where the previous model takes {both.old_ms:.1f}"
    return _counts_fault([report], rollout)


def _as_at_the_gate(report: Report, rollout: Rollout) -> bool:
    """A device that missed a version compares with an older model than the gate did."""
    return rollout.expected.bundle in (None, report.previous)


def _counts_fault(reports: list[Report], rollout: Rollout) -> str | None:
    both, expected = _pooled([report.comparison for report in reports]), rollout.expected.count_gap
    if not all(_as_at_the_gate(report, rollout) for report in reports):
        expected = max(expected, _GAP_TO_AN_OLDER_MODEL)
    enough = both.frames >= rollout.plan.min_frames and both.objects >= _LEAST_OBJECTS
    if enough and both.count_gap > expected + _COUNT_GAP_ALLOWANCE * (1 - expected):
        return (
            f"its counts differ from the previous model's by {both.count_gap:.0%} on {both.frames:,} frames, "
            f"where {expected:.0%} was expected"
        )
    return None


def _pooled(comparisons: list[Comparison]) -> Comparison:
    return Comparison(
        **{name: sum(getattr(each, name) for each in comparisons) for name in ("frames", "objects", "differing")}
    )


def _paused(rollout: Rollout, reason: str) -> Move | None:
    return Move({"state": "paused", "reason": reason}, reason) if rollout.state == "running" else None


def _rolled_back(reason: str) -> Move:
    return Move({"state": "rolled_back", "reason": reason}, reason)


def _wave_name(rollout: Rollout) -> str:
    return f"Wave {rollout.wave + 1}" if rollout.wave else "The canary"


def _listed(names: list[str]) -> str:
    return ", ".join(names[:10]) + (f" and {len(names) - 10:,} more" if len(names) > 10 else "")
