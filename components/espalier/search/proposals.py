"""The candidates of a search: for each input, the largest network of the ladder that meets a measured latency."""

import bisect
import math
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from pydantic import BaseModel, TypeAdapter

from espalier.data.examples import Example
from espalier.models.designs import DESIGNS, Design, Espalier
from espalier.models.framing import framing_for
from espalier.models.settings import ModelSettings
from espalier.search.settings import NETWORK_SHARE_OF_LIMIT, PAPERS, SearchSettings
from espalier.search.stopwatch import Stopwatch
from espalier.search.tailoring import Objects, heads_for, inputs_for
from espalier_edge.files import read_json, write_json
from espalier_edge.views import Framing

LADDER = ((16, 1), (24, 1), (24, 2), (32, 1), (32, 2), (40, 2), (48, 2), (64, 2), (80, 2), (96, 3), (128, 3))
"""Widths and depths, each rung slower than the one before."""

_FILE = "proposals.json"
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

    baseline = stock_proposal(settings.baseline, given, examples)
    stopwatch = Stopwatch(baseline.design, baseline.framing, classes)
    stock = stopwatch.baseline_ms * len(baseline.framing.views(photo.width, photo.height))

    def timed(design: Design, framing: Framing) -> float:
        return round(stopwatch.milliseconds(design, framing) * len(framing.views(photo.width, photo.height)), 3)

    allowed = NETWORK_SHARE_OF_LIMIT * limit_ms if limit_ms else math.inf
    target = allowed if fills_limit and limit_ms else min(allowed, stock / settings.speedup)
    wanted = [(inputs[0], target), (inputs[0], target / 2), *((model, target) for model in inputs[1:])]
    proposals = {}
    for model, milliseconds in [*wanted, (min(inputs, key=lambda model: model.side), target / 2)]:
        heads, framing = heads_for(objects, model), framing_for(model, examples)
        rungs = [heads.model_copy(update={"width": width, "depth": depth}) for width, depth in LADDER]
        fitting = bisect.bisect_right(rungs, milliseconds, key=partial(timed, framing=framing))
        design: Espalier = rungs[max(0, fitting - 1)]
        proposals[f"{design.title}-{model.side}px"] = Proposal(
            design=design, model=model, framing=framing, milliseconds=timed(design, framing)
        )
    # Even the lowest rung may miss the limit at a large input, and would then win the screening in vain.
    times = {name: each.milliseconds or 0 for name, each in proposals.items()}
    proposals = {name: each for name, each in proposals.items() if times[name] <= max(allowed, min(times.values()))}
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
