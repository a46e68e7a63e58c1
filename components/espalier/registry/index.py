"""The registry's one record: its versions, its champions and their history. The rules are here, with no I/O."""

import getpass
from datetime import UTC, datetime
from typing import Any

from pydantic import BaseModel, Field

from espalier_edge.errors import InputError

FORMAT = 1

Decision = dict[str, Any]


class StaleVerdictError(RuntimeError):
    """The champion changed while the gate was judging."""


class Version(BaseModel):
    number: int
    bundle: str
    recipe: str
    weights: str = Field(description="The same for every bundle that was made from one checkpoint")
    files: dict[str, str] = Field(description="Each stored file's SHA-256")
    decisions: list[Decision] = []


class Event(BaseModel):
    time: str
    action: str
    version: int
    profile: str | None
    reason: str
    by: str


class Index(BaseModel):
    format: int = FORMAT
    generation: int = 0
    versions: list[Version] = []
    reigns: dict[str, list[int]] = Field(default={}, description="Each profile's champions; the last reigns")
    blocked: dict[int, str] = {}
    history: list[Event] = []

    def numbered(self, number: int) -> Version:
        if not 1 <= number <= len(self.versions):
            raise InputError(f"The registry has no version {number}. `espalier registry list` shows what it has.")
        return self.versions[number - 1]

    def find(self, bundle: str) -> Version | None:
        return next((version for version in self.versions if version.bundle == bundle), None)

    def champion(self, profile: str) -> Version | None:
        return self.numbered(reigns[-1]) if (reigns := self.reigns.get(profile)) else None

    def champion_of(self, version: Version) -> list[str]:
        return [profile for profile, reigns in self.reigns.items() if reigns[-1:] == [version.number]]

    def blocking(self, weights: str) -> str | None:
        """Why a model with these weights must not ship again."""
        reasons = (
            f"version {n}: {reason}" for n, reason in self.blocked.items() if self.numbered(n).weights == weights
        )
        return next(reasons, None)

    def readings(self) -> list[str]:
        """The test set's hash for each time that the gate has read one."""
        return [each["test_set"] for version in self.versions for each in version.decisions if "test_set" in each]

    def require_fit(self, version: Version) -> None:
        if blocked := self.blocking(version.weights):
            raise InputError(f"Version {version.number} was rolled back, and is blocked ({blocked})")
        if not version.decisions[-1]["fit"]:
            raise InputError(f"Version {version.number} is not fit to use. {version.decisions[-1]['reason']}")

    def add(self, version: Version, decision: Decision) -> None:
        """A verdict counts only against the champion that it was reached against."""
        known, profile = self.find(version.bundle), decision["profile"]
        if known and decision in known.decisions:
            return
        champion = self.champion(profile)
        if decision["champion"] != (champion and champion.bundle):
            raise StaleVerdictError
        if not known:
            self.versions.append(known := version.model_copy(update={"number": len(self.versions) + 1}, deep=True))
        known.decisions.append(decision)
        if decision["verdict"] == "promote":
            self.promote(known.number, profile, decision["reason"], "the gate")
        else:
            self._note(decision["verdict"], known.number, profile, decision["reason"], "the gate")

    def promote(self, number: int, profile: str, reason: str, by: str | None = None) -> None:
        self.require_fit(version := self.numbered(number))
        if profile not in self.champion_of(version):
            self.reigns.setdefault(profile, []).append(number)
            self._note("promote", number, profile, reason, by)

    def block(self, number: int, reason: str, by: str | None = None) -> None:
        """Every version with its weights is blocked too. Wherever one reigns, the champion before it returns."""
        weights = self.numbered(number).weights
        alike = [each.number for each in self.versions if each.weights == weights]
        for each in alike:
            if each not in self.blocked:
                self.blocked[each] = reason
                self._note("rollback", each, None, reason, by)
        for profile, reigns in self.reigns.items():
            self.reigns[profile] = rest = [each for each in reigns if each not in alike]
            if rest and reigns[-1] in alike:
                self._note("restore", rest[-1], profile, f"Version {reigns[-1]} was rolled back.", by)

    def _note(self, action: str, number: int, profile: str | None, reason: str, by: str | None) -> None:
        time = datetime.now(UTC).isoformat(timespec="seconds")
        event = Event(time=time, action=action, version=number, profile=profile, reason=reason, by=by or _user())
        self.history.append(event)


def _user() -> str:
    try:
        return getpass.getuser()
    except OSError:  # a container's user may have no name
        return "unknown"
