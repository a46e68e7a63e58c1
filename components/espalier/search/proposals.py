"""The candidates of a search: for each input, the largest network of the ladder that meets a measured latency."""

import bisect
import json
import math
from collections.abc import Mapping, Sequence
from pathlib import Path

from pydantic import BaseModel, TypeAdapter

from espalier.data.examples import Example
from espalier.data.memo import Memo
from espalier.fingerprint import fingerprint
from espalier.models.designs import DESIGNS, Design, Espalier
from espalier.models.framing import framing_for
from espalier.models.settings import ModelSettings
from espalier.search.settings import PAPERS, SearchSettings
from espalier.search.tailoring import Objects, heads_for, inputs_for
from espalier_edge.files import read_json, write_json
from espalier_edge.hardware import processor_name, usable_cores
from espalier_edge.runtimes import RUNTIMES, is_installed
from espalier_edge.views import Framing

LADDER = ((16, 1), (24, 1), (24, 2), (32, 1), (32, 2), (40, 2), (48, 2), (64, 2), (80, 2), (96, 3), (128, 3))
"""Widths and depths, each rung slower than the one before."""

_FILE = "proposals.json"
# Of a latency limit. Resizing and suppression take the rest.
_NETWORK_SHARE = 0.8
_CLEARLY_FASTER, _CLEARLY_BETTER = 0.75, 0.02


class Proposal(BaseModel):
    design: Design
    model: ModelSettings
    framing: Framing
    milliseconds: float | None = None
    """Of the network alone, over all of a photo's tiles. Only ours are timed."""


Proposals = dict[str, Proposal]
_PROPOSALS = TypeAdapter(Proposals)


def save_proposals(proposals: Proposals, folder: Path) -> None:
    write_json(folder / _FILE, _PROPOSALS.dump_python(proposals, mode="json"))


def load_proposals(folder: Path) -> Proposals:
    return _PROPOSALS.validate_python(read_json(folder / _FILE))


def stock_proposal(name: str, given: ModelSettings, examples: Sequence[Example]) -> Proposal:
    """Where the objects need tiles, a stock detector needs them too."""
    fitted = inputs_for(Objects.of(examples), given)[0]
    model = fitted if fitted.tile else given
    return Proposal(design=DESIGNS[name], model=model, framing=framing_for(model, examples))


def propose(
    settings: SearchSettings,
    given: ModelSettings,
    limit_ms: float | None,
    fills_limit: bool,
    examples: Sequence[Example],
    classes: int,
) -> Proposals:
    """The likeliest come first: one at each of the two latencies, and then those with other inputs."""
    objects = Objects.of(examples)
    inputs, photo = inputs_for(objects, given), sorted(examples, key=lambda each: each.width)[len(examples) // 2]

    def timed(design: Design, model: ModelSettings) -> Proposal:
        framing = framing_for(model, examples)
        milliseconds = _milliseconds(design, framing, classes) * len(framing.views(photo.width, photo.height))
        return Proposal(design=design, model=model, framing=framing, milliseconds=milliseconds)

    baseline = stock_proposal(settings.baseline, given, examples)
    stock = timed(baseline.design, baseline.model).milliseconds or 0
    allowed = _NETWORK_SHARE * limit_ms if limit_ms else math.inf
    target = allowed if fills_limit and limit_ms else min(allowed, stock / settings.speedup)
    wanted = [(inputs[0], target), (inputs[0], target / 2), *((model, target) for model in inputs[1:])]
    proposals = {}
    for model, milliseconds in [*wanted, (min(inputs, key=lambda model: model.side), target / 2)]:
        heads = heads_for(objects, model)
        rungs = [heads.model_copy(update={"width": width, "depth": depth}) for width, depth in LADDER]
        fitting = bisect.bisect_right(rungs, milliseconds, key=lambda rung: timed(rung, model).milliseconds or 0)
        design: Espalier = rungs[max(0, fitting - 1)]
        proposals[f"{design.title}-{model.side}px"] = timed(design, model)
    return proposals | {name: baseline.model_copy(update={"design": DESIGNS[name]}) for name in PAPERS}


def finalists_among(proposals: Proposals, scores: Mapping[str, float]) -> list[str]:
    """The best of ours; then a paper's that is clearly better, or else the best that is clearly faster."""
    ranked = sorted(scores, key=lambda name: -scores[name])
    times = {name: milliseconds for name in ranked if (milliseconds := proposals[name].milliseconds)}
    if not times:
        return ranked
    first, *others = times
    better = [name for name in ranked if scores[name] > scores[first] + _CLEARLY_BETTER]
    faster = [name for name in others if times[name] <= _CLEARLY_FASTER * times[first]]
    return [first, *better, *faster, *others][:2]


def _milliseconds(design: Design, framing: Framing, classes: int) -> float:
    """In its faster runtime. Remembered, so that noise cannot change the proposals from one run to the next."""
    hardware = [processor_name(), usable_cores(), fingerprint("espalier.models.export")]
    key = json.dumps([design.model_dump(), framing.width, framing.height, classes, *hardware])
    with Memo("latencies") as known:
        if key not in known:
            from espalier.models.detector import Detector  # slow to import, and a repeat needs none of it
            from espalier.models.export import milliseconds_of, to_onnx

            size = framing.width, framing.height
            model = to_onnx(Detector(design, classes), *size)
            runtimes = [name for name in RUNTIMES if name != "ncnn" and is_installed(name)]
            known[key] = str(round(min(milliseconds_of(model, *size, name) for name in runtimes), 3)).encode()
        return float(known[key])
