"""Polls the controller and follows its orders. Whatever fails, the model in service stays until another has passed."""

import logging
import random
import threading
import time
from collections.abc import Callable
from pathlib import Path

from espalier_edge.agent.link import Link
from espalier_edge.agent.protocol import LONGEST_REMARK, Comparison, Enrolment, Failure, Orders, Report
from espalier_edge.agent.shadow import Shadow
from espalier_edge.agent.shelf import Shelf
from espalier_edge.agent.updates import RefusedError, Updates
from espalier_edge.bundle import Bundle
from espalier_edge.errors import InputError
from espalier_edge.predictor import Predictor
from espalier_edge.station import Station

_MOST_TRIES = 3
_MOST_ERRORS_IN_A_ROW = 5
_FRAMES_TO_PROVE_ITSELF = 100
_FIRST_POLL_SECONDS = 5
_SECONDS_TO_TRY_AGAIN = 3600

_log = logging.getLogger(__name__)


class UnsuitedError(Exception):
    """The bundle does not suit this device's own options, which says nothing against the model."""


class Agent:
    """`load` gives a predictor that has passed its self-test, or raises InputError."""

    def __init__(self, enrolment: Enrolment, folder: Path, station: Station, load: Callable[[Bundle], Predictor]):
        self._link = Link(enrolment.controller, enrolment.token, enrolment.authority)
        self._updates, self._shelf = Updates(self._link, enrolment.root, folder), Shelf(folder)
        self._station, self._load = station, load
        self._shadow: Shadow | None = None
        self._trouble: str | None = None
        self._refusals, self._poll_seconds = 0, float(_FIRST_POLL_SECONDS)
        self._failed_at = time.monotonic()
        station.on_frame = lambda frame: shadow.offer(frame) if (shadow := self._shadow) else None

    def boot(self) -> None:
        """Serve the last good bundle, with no need of the controller."""
        record = self._shelf.record
        if record.current and record.trying == record.current:
            self._shelf.change(tries=record.tries + 1)
            self._shelf.save_if_able()
            if record.tries >= _MOST_TRIES and self._go_back("the agent keeps dying with it"):
                return
        try:
            if record.current:
                self._station.swap(self._load(self._shelf.open(record.current)))
        except UnsuitedError as error:
            _log.warning("%s", error)
        except InputError as error:
            # Damage on this disk is no fault of the model, so it is not reported as one, and is fetched again.
            _log.warning("%s", error)
            self._go_back(str(error) if record.current and self._shelf.holds(record.current) else None)

    def run(self, stop: threading.Event) -> None:
        while not stop.is_set():
            self.poll()
            stop.wait(self._poll_seconds * random.uniform(0.9, 1.1))  # or a fleet that boots together polls together
        self._shelf.change(tries=0)  # being stopped is not dying
        self._shelf.save_if_able()

    def poll(self) -> None:
        try:
            self._check_health()
            orders = Orders.model_validate(self._link.ask("POST", "/v1/poll", json=self._report().model_dump()))
            self._poll_seconds = orders.poll_seconds
            self._follow(orders)
            self._shelf.save()
            self._trouble = None
        except Exception as error:  # nothing may end the polling, or the device could never be mended from afar
            trouble = f"{type(error).__name__}: {error}"[:LONGEST_REMARK]
            if trouble != self._trouble:
                _log.warning("%s", trouble)
            self._trouble = trouble
            self._shelf.save_if_able()

    def _report(self) -> Report:
        record, shift = self._shelf.record, self._station.shift
        report = Report(previous=record.previous, failure=record.failure, trouble=self._trouble)
        if shift:
            report.bundle, report.runtime = shift.predictor.bundle.hash, shift.predictor.runtime_name
            report.frames, report.errors, report.median_ms = shift.frames, shift.errors, shift.median_ms()
            report.comparison = self._shadow.comparison if self._shadow else Comparison()
        return report

    def _check_health(self) -> None:
        if not (shift := self._station.shift):
            return
        failing = shift.errors_in_a_row >= _MOST_ERRORS_IN_A_ROW
        if fault := "it fails on frame after frame" if failing else shift.fault():
            if not self._go_back(fault) and self._shelf.record.current:
                self._fail(self._shelf.record.current, self._shelf.record.rollout, fault)
            return
        record = self._shelf.record
        if record.failure and record.failure.bundle == record.current:
            self._shelf.change(failure=None)
        if shift.frames >= _FRAMES_TO_PROVE_ITSELF and record.trying == record.current:
            self._shelf.change(trying=None, tries=0)

    def _follow(self, orders: Orders) -> None:
        record, shift = self._shelf.record, self._station.shift
        serving = shift.predictor.bundle.hash if shift else None
        # Going back needs no download, so it comes first.
        if serving in orders.withdrawn and record.previous not in orders.withdrawn and self._go_back(None):
            record = self._shelf.record
            serving = record.current
        failed = record.failure and (record.failure.bundle, record.failure.rollout) == (orders.bundle, orders.rollout)
        # Once the rest of the fleet runs it, the fault was this device's, and may have passed.
        failed = failed and (orders.on_trial or time.monotonic() - self._failed_at < _SECONDS_TO_TRY_AGAIN)
        if orders.bundle and orders.bundle != serving and not failed:
            self._install(orders.bundle, orders.rollout, orders.withdrawn)
        record, shift = self._shelf.record, self._station.shift
        if orders.bundle == record.current and not orders.on_trial:
            self._shadow = None
            self._shelf.change(trying=None, tries=0)
        elif orders.bundle == record.current and shift and record.previous and not self._shadow:
            try:
                self._shadow = Shadow(shift.predictor, self._load(self._shelf.open(record.previous)))
            except (InputError, UnsuitedError):
                self._shelf.change(previous=None)

    def _install(self, name: str, rollout: int, withdrawn: list[str]) -> None:
        shelf = self._shelf
        try:
            if not shelf.holds(name):
                shelf.add(name, self._updates.fetch(name))
            self._refusals, tries = 0, shelf.record.tries if shelf.record.trying == name else 0
            if tries >= _MOST_TRIES:
                raise InputError("the agent keeps dying while it loads")
            shelf.change(trying=name, tries=tries + 1)
            shelf.save_if_able()
            predictor = self._load(shelf.open(name))
        except RefusedError as error:
            # Once may be a download that met a publication halfway.
            self._refusals += 1
            if self._refusals >= _MOST_TRIES:
                self._refusals = 0
                self._fail(name, rollout, f"the update was refused: {error}")
            raise
        except UnsuitedError:
            shelf.change(tries=0)
            raise
        except InputError as error:
            self._fail(name, rollout, str(error))
            return
        earlier = (shelf.record.current if self._station.shift else None, shelf.record.previous)
        previous = next((each for each in earlier if each not in (None, name, *withdrawn)), None)
        self._serve(predictor, previous=previous, rollout=rollout, failure=None)

    def _go_back(self, fault: str | None) -> bool:
        """Whether there was a working previous bundle to go back to."""
        record = self._shelf.record
        if not (record.current and record.previous):
            return False
        try:
            predictor = self._load(self._shelf.open(record.previous))
        except (InputError, UnsuitedError):
            return False
        if fault:
            self._fail(record.current, record.rollout, fault)
        self._serve(predictor, previous=None, rollout=0, trying=None, tries=0)
        return True

    def _serve(self, predictor: Predictor, **changes: object) -> None:
        self._shadow = None
        self._station.swap(predictor)
        self._shelf.change(current=predictor.bundle.hash, **changes)
        self._shelf.save_if_able()
        _log.info("Serving %s in %s", predictor.bundle.hash[:16], predictor.runtime_name)

    def _fail(self, name: str, rollout: int, reason: str) -> None:
        _log.warning("Bundle %s failed: %s", name[:16], reason)
        self._failed_at = time.monotonic()
        failure = Failure(bundle=name, rollout=rollout, reason=reason[:LONGEST_REMARK])
        self._shelf.change(failure=failure, trying=None, tries=0)
