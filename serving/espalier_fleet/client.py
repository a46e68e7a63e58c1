"""An operator's side of the controller's interface."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from platformdirs import user_data_path

from espalier_edge.agent.link import Link, LinkError
from espalier_edge.agent.protocol import LONGEST_REMARK, Enrolment
from espalier_edge.bundle import Bundle
from espalier_edge.errors import InputError
from espalier_edge.listening import is_loopback
from espalier_fleet.plan import Expected, Plan
from espalier_fleet.records import OPERATOR_TOKEN_FILE, Order

TOKEN_VARIABLE = "ESPALIER_FLEET_TOKEN"
AUTHORITY_VARIABLE = "ESPALIER_FLEET_CA"


def default_folder() -> Path:
    """Outside any project, so that no key can reach git, DVC or a training pod."""
    return user_data_path("espalier") / "fleet"


class Fleet:
    def __init__(self, url: str, setting: str = "fleet.url") -> None:
        token, own = os.environ.get(TOKEN_VARIABLE, "").strip(), default_folder() / OPERATOR_TOKEN_FILE
        if not token and is_loopback(urlsplit(url).hostname or "") and own.exists():
            token = own.read_text().strip()
        if not token:
            raise InputError(f"{setting}: {url} needs a token. Set {TOKEN_VARIABLE} to its {OPERATOR_TOKEN_FILE}.")
        self._authority = os.environ.get(AUTHORITY_VARIABLE) or None
        self._link, self._setting = Link(url, token, self._authority), setting

    def status(self) -> dict[str, Any]:
        return dict(self._ask("GET", "/v1/status"))

    def blocked(self) -> dict[str, str]:
        return dict(self._ask("GET", "/v1/blocked"))

    def block(self, bundle: str, reason: str) -> None:
        self._ask("POST", f"/v1/blocked/{bundle}?{urlencode({'reason': reason[:LONGEST_REMARK]})}")

    def audit(self, count: int) -> list[dict[str, str]]:
        return list(self._ask("GET", f"/v1/audit?count={count}"))

    def enrol(self, name: str, placement: dict[str, Any], again: bool = False, url: str | None = None) -> Enrolment:
        """`url` is where the device finds the controller, if not where the operator does."""
        controller = Link(url, "").url if url else self._link.url
        answer = self._ask("POST", f"{_device_path(name)}?again={again}", json=placement)
        return Enrolment(controller=controller, device=name, authority=self._authority, **answer)

    def place(self, name: str, placement: dict[str, Any]) -> None:
        self._ask("PATCH", _device_path(name), json=placement)

    def revoke(self, name: str) -> None:
        self._ask("DELETE", _device_path(name))

    def publish(self, bundle: Bundle) -> None:
        self._ask("POST", "/v1/bundles", body=bundle.packed())

    def roll_out(
        self, bundle: Bundle, label: str, profile: str, plan: Plan, expected: Expected, again: bool = False
    ) -> dict[str, Any]:
        self.publish(bundle)
        own = Plan(**plan.model_dump(include=set(Plan.model_fields)))
        order = Order(bundle=bundle.hash, label=label, profile=profile, plan=own, expected=expected)
        return dict(self._ask("POST", f"/v1/rollouts?again={again}", json=order.model_dump()))

    def command(self, number: int, action: str, reason: str = "") -> dict[str, Any]:
        return dict(self._ask("POST", f"/v1/rollouts/{number}/{action}?{urlencode({'reason': reason})}"))

    def rotate_keys(self) -> None:
        self._ask("POST", "/v1/keys")

    def _ask(self, method: str, path: str, **content: Any) -> Any:
        try:
            return self._link.ask(method, path, **content)
        except LinkError as error:
            advice = {None: ". Check the address, and that the controller runs.", 401: f" Check {TOKEN_VARIABLE}."}
            raise InputError(f"{self._setting}: {error}{advice.get(error.status, '')}") from error


def _device_path(name: str) -> str:
    return f"/v1/devices/{quote(name, safe='')}"
