"""Turns a time budget into step counts, from stored timings, so that the same command gives the same model."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from espalier.recipes import FORWARD_SHARE, recipe_named
from espalier.search.settings import (
    BASELINE,
    CHAMPION,
    DISTILLING_LENGTH,
    FINALISTS,
    PAPERS,
    PRUNING_PHASE_LENGTH,
    SEARCH_SLOTS,
    WARM_LENGTH,
    Budget,
    SearchSettings,
    is_ours,
)
from espalier_pipelines.settings import Settings
from espalier_pipelines.timings import Timings

# Of the steps' time: validation, snapshots, and what a long run loses against a short timing.
_ADDED_SHARE = 0.12
_SECONDS_FOR_A_SLOT, _SECONDS_FOR_THE_REST = 30, 25
_LEAST_SHARE_FOR_TRAINING = 1 / 3
# Of a finalist's time.
_BASELINE_SHARE = 0.45
# In steps. With fewer, the time is better spent on the first finalist.
_LEAST_FOR_TWO_FINALISTS, _LEAST_TO_SCREEN, _LEAST_FOR_BASELINE, _LEAST_FOR_PAPERS = 3000, 150, 300, 5000
_STOCK_STEP_IN_OURS = 8
_GROWTH_THAT_RETRAINS_BASELINE = 3


def training_seconds(budget_seconds: float, data_seconds: float, slots: int) -> float:
    overhead = data_seconds + _SECONDS_FOR_A_SLOT * slots + _SECONDS_FOR_THE_REST
    return max(budget_seconds - overhead, budget_seconds * _LEAST_SHARE_FOR_TRAINING) / (1 + _ADDED_SHARE)


def budgeted(settings: Settings, seconds: float) -> dict[str, Any]:
    """The changes that pin the budget, for the project that is the working directory."""
    named = [slot for slot in settings.recipes if slot not in SEARCH_SLOTS]
    timings = Timings(settings)
    # Each named recipe's first training gets the same number of steps, so that they compare fairly.
    work = [(slot, *part) for slot in named for part in recipe_named(slot, settings.variants).work(settings.compress)]
    named_step = sum(timings.of_recipe(slot, design) * multiple for slot, design, multiple in work)
    if len(named) == len(settings.recipes):
        steps = max(1, int(training_seconds(seconds, timings.data_seconds(), len(named)) / named_step))
        return {"train.steps": steps}

    costs: dict[str, Callable[[], float]] = {name: partial(timings.of_proposal, name) for name in timings.proposals()}
    costs |= {BASELINE: timings.of_baseline} if BASELINE in settings.recipes else {}
    costs |= {CHAMPION: timings.of_champion} if CHAMPION in settings.recipes and settings.warm_start else {}
    costs |= {slot: lambda: named_step / len(named) for slot in named}
    finalists, pretrained = len(set(FINALISTS) & set(settings.recipes)), settings.search.baseline in settings.weights
    slots = len(named) + finalists + len(costs.keys() & {BASELINE, CHAMPION})
    if finalists:
        timings.of_proposal(next(iter(costs)))  # the data stages run before the first timing, and are timed with it
    to_train = training_seconds(seconds, timings.data_seconds(), slots)
    budget = shared_out(to_train, costs, finalists, settings.search, pretrained, prunes=bool(settings.latency_ms))

    steps_by_name = dict(budget.steps)
    if BASELINE in costs:
        steps_by_name.pop(BASELINE, None)
        steps_by_name |= timings.baseline_steps(budget.steps.get(BASELINE, 0), _GROWTH_THAT_RETRAINS_BASELINE)
    pinned = budget.model_dump() | {"seconds": seconds, "steps": steps_by_name}
    return {"budget": pinned, "train.steps": None, "train.epochs": None}


def shared_out(
    seconds: float,
    costs: Mapping[str, Callable[[], float]],
    finalists: int,
    search: SearchSettings,
    pretrained: bool = False,
    prunes: bool = False,
) -> Budget:
    """`costs` time a step of each proposal and slot, and are called only for those that are trained.

    Finalists get equal time, and so does each proposal in its screening. As the budget shrinks, first the baseline
    goes, then the second finalist, and then the screening.
    """
    ours = [name for name in costs if is_ours(name)] if finalists else []
    papers = [name for name in costs if name in PAPERS and finalists]
    others = [name for name in costs if name not in (*ours, *papers)]
    slots, screens, first = finalists, bool(ours), costs[ours[0]]() if ours else 0

    def each() -> float:
        """A finalist's seconds."""
        shares = sum({BASELINE: _BASELINE_SHARE, CHAMPION: WARM_LENGTH}.get(name, 1) for name in others)
        return seconds / (slots + screens * search.screen * len(ours + papers) + shares or 1)

    if search.papers is False or not (search.papers or each() > _LEAST_FOR_PAPERS * _STOCK_STEP_IN_OURS * first):
        papers = []
    if len(ours + papers) == 1:
        slots, screens = 1, False
    if _BASELINE_SHARE * each() < _LEAST_FOR_BASELINE * _STOCK_STEP_IN_OURS * first and not pretrained:
        others = [name for name in others if name != BASELINE]
    if each() < _LEAST_FOR_TWO_FINALISTS * first:
        slots = 1
    if search.screen * each() < _LEAST_TO_SCREEN * first:
        # A short run gets more from the extra steps of the lighter proposal than from width or size.
        screens, ours, papers = False, sorted(ours[:2], key=lambda name: costs[name]())[:slots], []

    def step_cost(name: str) -> float:
        own = costs[name]()
        if name in ours and pretrained and BASELINE in others:
            return own + DISTILLING_LENGTH * (own + FORWARD_SHARE * costs[BASELINE]())
        if name in papers and prunes:
            return own * (1 + 2 * PRUNING_PHASE_LENGTH)
        return own / _BASELINE_SHARE if name == BASELINE else own

    steps = {name: max(1, int(each() / step_cost(name))) for name in (*ours, *papers, *others)}
    return Budget(steps=steps, finalists=max(1, slots), screens=screens)
