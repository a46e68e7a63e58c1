"""What the controller knows."""

import re
from datetime import datetime, time
from typing import Annotated, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import AfterValidator, BaseModel, Field

from espalier_edge.agent.protocol import Hash, Remark, Report
from espalier_fleet.plan import Expected, Name, Plan

OPERATOR_TOKEN_FILE = "operator.token"


def _window_parts(window: str) -> tuple[time, time, ZoneInfo]:
    try:
        if parts := re.fullmatch(r"(\d\d?:\d\d)\s*-\s*(\d\d?:\d\d)\s*(\S*)", window.strip()):
            start, end = (time.fromisoformat(each.zfill(5)) for each in parts.groups()[:2])
            if start != end:
                return start, end, ZoneInfo(parts[3] or "UTC")
    except (ValueError, OSError, ZoneInfoNotFoundError):
        pass
    raise ValueError("write it as in `22:00-05:00 Europe/Oslo`; with no zone it is in UTC")


Window = Annotated[str, AfterValidator(lambda window: _window_parts(window) and window)]


class Placement(BaseModel, frozen=True):
    group: Name = "default"
    profile: Name = "default"
    window: Window | None = None
    pin: Hash | None = None

    def may_update(self, now: float) -> bool:
        if not self.window:
            return True
        start, end, zone = _window_parts(self.window)
        local = datetime.fromtimestamp(now, zone).time()
        return start <= local < end if start < end else not end <= local < start


class Device(Placement, frozen=True):
    name: Name
    token_hash: str | None
    """None once it is revoked."""


class Sighting(BaseModel):
    time: float
    report: Report


class Order(BaseModel, frozen=True):
    bundle: Hash
    label: Remark = ""
    profile: Name = "default"
    plan: Plan = Plan()
    expected: Expected = Expected()


class Rollout(Order, frozen=True):
    number: int
    state: Literal["running", "paused", "done", "aborted", "replaced", "rolled_back"] = "running"
    held: bool = Field(default=False, description="Paused by an operator, and not for want of frames")
    reason: str = ""
    wave: int = 0
    members: dict[str, float] = Field(default={}, description="When each device was sent the model")
    excused: dict[str, str] = Field(default={}, description="The few on which it failed, and why")
    passed: int = Field(default=0, description="How many ran it when the last wave passed")
    soaking_since: float | None = None

    @property
    def active(self) -> bool:
        return self.state in ("running", "paused")

    def covers(self, device: Device) -> bool:
        if device.name in self.excused:
            return False
        return device.profile == self.profile and (not self.plan.groups or device.group in self.plan.groups)


class Block(BaseModel, frozen=True):
    reason: str
    reverted: bool = False
    """Whether the registry has been told."""
