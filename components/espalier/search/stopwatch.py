"""Times untrained networks beside the baseline's, in the baseline's faster runtime."""

from collections.abc import Callable
from functools import cached_property

from espalier.data.memo import Memo
from espalier.fingerprint import fingerprint
from espalier.models.designs import Design
from espalier_edge.files import digest_of_json
from espalier_edge.hardware import processor_name, usable_cores
from espalier_edge.runtimes import RUNTIMES, RuntimeName, is_installed
from espalier_edge.views import Framing

# A conversion to ncnn takes seconds.
_RUNTIMES = [name for name in RUNTIMES if name != "ncnn" and is_installed(name)]


class Stopwatch:
    """Its times are remembered, so that noise cannot change the proposals from one run to the next.

    It imports torch only to measure, which a repeat never does.
    """

    def __init__(self, baseline: Design, framing: Framing, classes: int) -> None:
        self._baseline, self._framing, self._classes = baseline, framing, classes
        hardware = [processor_name(), usable_cores(), _RUNTIMES, fingerprint("espalier.models.speed")]
        self._conditions = [baseline.model_dump(), framing.width, framing.height, classes, *hardware]
        self.baseline_ms = self._remembered([], lambda: self._reference[0])

    def milliseconds(self, design: Design, framing: Framing) -> float:
        def share() -> float:
            from espalier.models.speed import share_of

            _, runtime, reference = self._reference
            return share_of(self._networks(design, framing, runtime)[0], reference)

        return self.baseline_ms * self._remembered([design.model_dump(), framing.width, framing.height], share)

    @cached_property
    def _reference(self) -> tuple[float, RuntimeName, Callable[[], object]]:
        from espalier.models.speed import milliseconds_of

        networks = self._networks(self._baseline, self._framing, *_RUNTIMES)
        return min(zip(map(milliseconds_of, networks), _RUNTIMES, networks, strict=True))

    def _networks(self, design: Design, framing: Framing, *runtimes: RuntimeName) -> list[Callable[[], object]]:
        from espalier.models.detector import Detector
        from espalier.models.speed import networks_of

        return networks_of(Detector(design, self._classes), framing.width, framing.height, *runtimes)

    def _remembered(self, question: list[object], measure: Callable[[], float]) -> float:
        key = digest_of_json([*question, *self._conditions])
        with Memo("latencies") as known:
            if key not in known:
                known[key] = str(measure()).encode()
            return float(known[key])
