"""The fleet's state, and every change to it. One thread uses it. A change is stored before it is acted on."""

import hashlib
import secrets
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from espalier_edge.agent.protocol import Orders, Report
from espalier_edge.errors import InputError
from espalier_edge.files import write_secret, write_text
from espalier_fleet.database import Audit, Database, Row
from espalier_fleet.judging import next_move
from espalier_fleet.records import OPERATOR_TOKEN_FILE, Block, Device, Order, Placement, Rollout, Sighting
from espalier_fleet.signing import Repository

_POLLS_MISSED_WHEN_OFFLINE = 3
_LEAST_OFFLINE_SECONDS = 5
_SIGHTINGS_STORED_AT_ONCE = 500


def _hash_of(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def operator_token(folder: Path) -> str:
    if not (path := folder / OPERATOR_TOKEN_FILE).exists():
        write_secret(path, secrets.token_urlsafe(32).encode())
    return path.read_text().strip()


class Controller:
    def __init__(self, folder: Path, poll_seconds: float = 30, clock: Callable[[], float] = time.time) -> None:
        if not (folder / ".gitignore").exists():
            write_text(folder / ".gitignore", "*\n")
        self.database = Database(folder / "fleet.sqlite")
        self.repository = Repository(self.database, folder / "keys")
        self.poll_seconds, self._clock, self._started = poll_seconds, clock, clock()
        self.devices, self.sightings = self._loaded("device", Device), self._loaded("sighting", Sighting)
        self.blocks = self._loaded("block", Block)
        self.rollouts = dict(sorted((each.number, each) for each in self._loaded("rollout", Rollout).values()))
        self._by_token = {device.token_hash: name for name, device in self.devices.items()}
        self._unstored: dict[str, None] = {}

    def device_of(self, token: str) -> Device | None:
        device = self.devices.get(self._by_token.get(digest := _hash_of(token), ""))
        return device if device and device.token_hash == digest else None

    def enrol(self, name: str, placement: Placement, again: bool) -> str:
        known = self.devices.get(name)
        if known and known.token_hash and not again:
            raise InputError(f"{name} is enrolled already. Give --again to replace its token.")
        token = secrets.token_urlsafe(32)
        fields = (known.model_dump() if known else {}) | placement.model_dump(exclude_unset=True)
        self._put_device(Device(**fields | {"name": name, "token_hash": _hash_of(token)}), "enrol", "")
        return token

    def place(self, name: str, placement: Placement) -> None:
        if placement.pin and (placement.pin in self.blocks or not self.repository.holds(placement.pin)):
            raise InputError(f"The bundle {placement.pin[:16]} is blocked, or was never published.")
        changes = placement.model_dump(exclude_unset=True)
        said = ", ".join(f"{key} = {value}" for key, value in changes.items())
        self._put_device(self._device(name).model_copy(update=changes), "set", said)

    def revoke(self, name: str) -> None:
        self._put_device(self._device(name).model_copy(update={"token_hash": None}), "revoke", "")

    def poll(self, device: Device, report: Report) -> Orders:
        now = self._clock()
        self.sightings[device.name], self._unstored[device.name] = Sighting(time=now, report=report), None
        withdrawn = [name for name in (report.bundle, report.previous) if name and self._is_withdrawn(name, device)]
        orders = Orders(withdrawn=withdrawn, poll_seconds=self.poll_seconds)
        bundle, rollout = self.meant_for(device, report.bundle)
        # A window holds back a change, but neither a first model nor the way off a withdrawn one.
        if report.bundle in (bundle, None, *withdrawn) or device.may_update(now):
            orders.bundle = bundle
            if rollout:
                orders.rollout, orders.on_trial = rollout.number, rollout.active
        return orders

    def meant_for(self, device: Device, running: str | None) -> tuple[str | None, Rollout | None]:
        if device.pin and device.pin not in self.blocks:
            return device.pin, None
        for rollout in reversed(self.rollouts.values()):
            sent = rollout.active and device.name in rollout.members and (not rollout.held or running == rollout.bundle)
            # Until a later one is through, a device keeps a model whose own rollout was merely overtaken.
            kept = rollout.state == "replaced" and running == rollout.bundle and running not in self.blocks
            if rollout.covers(device) and (sent or kept or rollout.state == "done"):
                return rollout.bundle, rollout
        return None, None

    def start(self, order: Order, again: bool) -> Rollout:
        """Asking twice starts one. Unless it is `again`, one that was aborted or outdated stays so."""
        if block := self.blocks.get(order.bundle):
            raise InputError(f"The bundle {order.bundle[:16]} was rolled back, and is blocked: {block.reason}")
        if not self.repository.holds(order.bundle):
            raise InputError(f"The bundle {order.bundle[:16]} was never published.")
        groups = set(order.plan.groups)
        rivals = [
            each
            for each in self.rollouts.values()
            if each.profile == order.profile and (not groups or not each.plan.groups or groups & set(each.plan.groups))
        ]
        standing = [each for each in rivals if each.active or each.state == "done"][-1:]
        for each in reversed(standing if again else rivals):
            if each.bundle == order.bundle and set(each.plan.groups) == groups:
                return each
        rollout = Rollout(**dict(order), number=max(self.rollouts, default=0) + 1)
        ended = {"state": "replaced", "reason": f"Rollout {rollout.number} took its place."}
        replaced = [each.model_copy(update=ended) for each in rivals if each.active]
        self._put_rollouts([*replaced, rollout], "operator", "start", f"{order.label} {order.bundle[:16]}".strip())
        return rollout

    def command(self, number: int, action: str, reason: str) -> Rollout:
        rollout = self.rollouts.get(number)
        if not rollout:
            raise InputError(f"There is no rollout {number}. `espalier fleet status` lists them.")
        if not (rollout.active or (action == "rollback" and rollout.state != "rolled_back")):
            raise InputError(f"Rollout {number} is {rollout.state.replace('_', ' ')}, so there is nothing to {action}.")
        heard = rollout.members.keys() & self.online().keys()
        changes: dict[str, dict[str, Any]] = {
            "pause": {"state": "paused", "held": True},
            "resume": {"state": "running", "held": False, "members": dict.fromkeys(heard, self._clock())},
            "abort": {"state": "aborted"},
            "rollback": {"state": "rolled_back"},
        }
        reason = reason or ("" if action == "resume" else f"An operator gave the command to {action}.")
        self._put_rollouts(
            [rollout.model_copy(update=changes[action] | {"reason": reason})], "operator", action, reason
        )
        return self.rollouts[number]

    def block(self, bundle: str, reason: str) -> None:
        """A rollback by the bundle's name, which also reaches one that is only pinned."""
        if bundle in self.blocks:
            return
        if own := [each for each in self.rollouts.values() if each.bundle == bundle]:
            self.command(own[-1].number, "rollback", reason)
        else:
            block = Block(reason=reason)
            self.database.store([_row("block", bundle, block)], Audit("operator", "rollback", bundle, reason))
            self.blocks[bundle] = block

    def tick(self) -> None:
        now, online = self._clock(), self.online()
        # Just after a start, devices that are well have not been heard from yet, and no wave may pass them by.
        settled = now - self._started > self._offline_seconds
        for rollout in [each for each in self.rollouts.values() if each.active]:
            devices = self.covered_by(rollout)
            heard = settled or all(self._heard_since(device.name, self._started) for device in devices)
            if self.rollouts[rollout.number].active and heard and (move := next_move(rollout, devices, online, now)):
                changed = rollout.model_copy(update=move.changes)
                action = {"rolled_back": "rollback", "paused": "pause"}.get(move.changes.get("state", ""), "advance")
                self._put_rollouts([changed], "controller", action, move.said)
        for bundle in filter(
            self.repository.holds, [name for name, block in self.blocks.items() if not block.reverted]
        ):
            self.repository.withdraw(bundle)
        self.repository.renew()
        names = list(self._unstored)[:_SIGHTINGS_STORED_AT_ONCE]
        self.database.store(_row("sighting", name, self.sightings[name]) for name in names)
        for name in names:
            del self._unstored[name]

    def mark_reverted(self, bundle: str, said: str) -> None:
        block = self.blocks[bundle].model_copy(update={"reverted": True})
        self.database.store([_row("block", bundle, block)], Audit("controller", "block", bundle, said))
        self.blocks[bundle] = block

    def online(self) -> dict[str, Report]:
        since = self._clock() - self._offline_seconds
        return {name: sighting.report for name, sighting in self.sightings.items() if sighting.time >= since}

    def covered_by(self, rollout: Rollout) -> list[Device]:
        free = (device for device in self.devices.values() if not device.pin or device.pin in self.blocks)
        return [device for device in free if device.token_hash and rollout.covers(device)]

    @property
    def _offline_seconds(self) -> float:
        return max(_POLLS_MISSED_WHEN_OFFLINE * self.poll_seconds, _LEAST_OFFLINE_SECONDS)

    def _heard_since(self, name: str, since: float) -> bool:
        return name in self.sightings and self.sightings[name].time >= since

    def _is_withdrawn(self, bundle: str, device: Device) -> bool:
        latest = next((each for each in reversed(self.rollouts.values()) if each.bundle == bundle), None)
        ended = latest and (latest.state == "aborted" or device.name in latest.excused)
        return bundle in self.blocks or bool(ended and self.meant_for(device, bundle)[0] != bundle)

    def _device(self, name: str) -> Device:
        if name not in self.devices:
            raise InputError(f"There is no device {name}. `espalier fleet status` lists them.")
        return self.devices[name]

    def _put_device(self, device: Device, action: str, detail: str) -> None:
        self.database.store([_row("device", device.name, device)], Audit("operator", action, device.name, detail))
        self.devices[device.name], self._by_token[device.token_hash] = device, device.name

    def _put_rollouts(self, changed: list[Rollout], actor: str, action: str, said: str | None) -> None:
        """A rollback blocks its bundle, and so ends every other rollout of it too."""
        last, blocks = changed[-1], {}
        audits = [Audit(actor, "replace", f"rollout {each.number}", each.reason) for each in changed[:-1]]
        audits += [] if said is None else [Audit(actor, action, f"rollout {last.number}", said)]
        if last.state == "rolled_back":
            ended = {"state": last.state, "reason": last.reason}
            changed = [each.model_copy(update=ended) for each in self.rollouts.values() if each.bundle == last.bundle]
            blocks = {last.bundle: Block(reason=last.reason)}
        rows = [_row("rollout", str(each.number), each) for each in changed]
        self.database.store([*rows, *(_row("block", *item) for item in blocks.items())], *audits)
        self.rollouts |= {each.number: each for each in changed}
        self.blocks |= blocks

    def _loaded[Record: BaseModel](self, kind: str, model: type[Record]) -> dict[str, Record]:
        return {name: model.model_validate_json(text) for name, text in self.database.documents(kind).items()}


def _row(kind: str, name: str, record: BaseModel) -> Row:
    return kind, name, record.model_dump_json()
