"""Counts what a source shows, and turns rules into events."""

import json
import logging
import math
import socket
import threading
import time
import uuid
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from espalier_edge.drift import DRIFTED
from espalier_edge.photos import PhotoError
from espalier_edge.station import NoModelError, Station
from espalier_edge.watch import destinations, sources
from espalier_edge.watch.outbox import Outbox
from espalier_edge.watch.rules import Alarms, Rule
from espalier_edge.watch.sources import Shot, Signal

_SECONDS_FOR_LAST_EVENTS = _SECONDS_TO_TRY_AGAIN = 5
_FRAMES_BETWEEN_DRIFT_CHECKS = 30

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Watch:
    source: str
    state: Path
    rules: Sequence[Rule]
    every_seconds: float
    repeat_seconds: float
    once: bool = False
    webhook: str | None = field(default=None, repr=False)
    mqtt: str | None = field(default=None, repr=False)
    device: str = field(default_factory=socket.gethostname)


class Watcher:
    """Prints a line of JSON for each frame and each event."""

    def __init__(self, watch: Watch, station: Station) -> None:
        self._watch, self._station, self.stop = watch, station, threading.Event()
        senders = {"webhook": destinations.webhook(watch.webhook)} if watch.webhook else {}
        senders |= {"MQTT broker": destinations.mqtt(watch.mqtt)} if watch.mqtt else {}
        self._outbox = Outbox(watch.state / "events.sqlite", senders)
        self._drifted, self._failed_at = False, -math.inf

    def run(self, persistent: bool = False) -> None:
        """If `persistent`, no fault ends it: a share may be mounted later, or come back."""
        try:
            while not self.stop.is_set():
                try:
                    self._follow_source()
                    return
                except Exception as error:
                    if not persistent:
                        raise
                    self._tell_seldom("source_lost", reason=str(error))
                    self.stop.wait(_SECONDS_TO_TRY_AGAIN)
        finally:
            if not self._outbox.close(_SECONDS_FOR_LAST_EVENTS):
                _log.warning("Some events wait in %s, and will be sent at the next start.", self._watch.state)

    def _follow_source(self) -> None:
        watch = self._watch
        sources.require_usable(watch.source)
        # In a folder each photo is another item, so each that breaks a rule is an event.
        alarms = Alarms(watch.rules, 0 if Path(watch.source).is_dir() else watch.repeat_seconds)
        for shot in self._shots():
            if isinstance(shot, Shot):
                self._look_at(shot, alarms)
            else:
                self._tell(shot)
            if self.stop.is_set() or (watch.once and sources.is_live(watch.source)):
                break

    def _shots(self) -> Iterable[Shot | Signal]:
        watch, path = self._watch, Path(self._watch.source)
        while not (self._station.shift or self.stop.wait(0.2)):
            pass  # an agent's first model is still on its way
        if path.is_dir():
            memory = None if watch.once else watch.state / "seen.sqlite"
            return sources.folder_shots(path, watch.every_seconds, self.stop, memory)
        if sources.is_live(watch.source):
            return sources.live_shots(watch.source, watch.every_seconds, self.stop)
        return sources.video_shots(path, watch.every_seconds)

    def _look_at(self, shot: Shot, alarms: Alarms) -> None:
        try:
            prediction = self._station.inspect(shot.frame)
        except (PhotoError, NoModelError) as error:
            self._tell("frame_unreadable", frame=shot.name, reason=str(error))
            return
        except Exception as error:  # a runtime's own; the line must go on being watched
            self._tell_seldom("model_failed", frame=shot.name, reason=type(error).__name__)
            return
        seen = {"frame": shot.name, "counts": prediction.counts, "capped": prediction.capped}
        _print({"time": _now(), **seen})
        for kind, rule in alarms.changes(prediction.counts, shot.seconds):
            self._tell(kind, rule=rule.text, **seen)

        shift = self._station.on_duty()
        if shift.frames % _FRAMES_BETWEEN_DRIFT_CHECKS == 0:
            distances = shift.drift.distances()
            if distances and (drifted := max(distances.values()) > DRIFTED) != self._drifted:
                self._drifted = drifted
                self._tell("drift" if drifted else "drift_ended", distances=distances)

    def _tell_seldom(self, kind: str, **details: object) -> None:
        """A fault on every frame would push the alarms out of a full outbox."""
        if time.monotonic() - self._failed_at >= self._watch.repeat_seconds:
            self._failed_at = time.monotonic()
            self._tell(kind, **details)

    def _tell(self, kind: str, **details: object) -> None:
        shift, source = self._station.shift, sources.without_secrets(self._watch.source)
        origin = {"device": self._watch.device, "source": source, "bundle": shift and shift.predictor.bundle.hash}
        event = {"event": kind, "id": str(uuid.uuid4()), "time": _now(), **origin, **details}
        self._outbox.put(event)
        _print(event)


def _print(line: dict[str, object]) -> None:
    with suppress(OSError):  # a full log must not silence the alarms
        print(json.dumps(line), flush=True)


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")
