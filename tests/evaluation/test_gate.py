from collections import Counter

import numpy as np
import pytest

from espalier.evaluation.bootstrap import Bootstrap, Estimate
from espalier.evaluation.metrics import Matches
from espalier.evaluation.settings import GateSettings
from espalier.evaluation.verdict import Contest, against_champion, below_floor
from simulation import CLASSES, detect, held_out, trial


def verdicts(trials, groups, **quality):
    return Counter(trial(seed, groups, **quality)[0] for seed in range(trials))


@pytest.mark.parametrize(("groups", "trials"), [(10, 100), (30, 60), (300, 20)])
def test_an_equal_model_is_seldom_promoted(groups, trials):
    assert verdicts(trials, groups)["promote"] <= 0.05 * trials


@pytest.mark.parametrize("groups", [10, 30, 300])
def test_a_clearly_better_model_is_promoted_and_one_that_lost_a_class_rejected(groups):
    assert verdicts(4, groups, sloppiness=0.5) == {"promote": 4}
    assert verdicts(4, groups, sloppiness=0.3, lost_class=2) == {"reject": 4}


def test_too_few_groups_leave_the_choice_to_the_user():
    verdict, reason = against_champion(trial(0, 5, sloppiness=0.5)[1], GateSettings())
    assert verdict == "undecided"
    assert "only 5 independent groups" in reason


def test_resampling_agrees_with_scoring_each_resample_afresh():
    random = np.random.default_rng(0)
    examples, group_of, _ = photos = held_out(random, 40, boxes_each=25)
    found = detect(random, photos)
    bootstrap = Bootstrap(group_of, [len(example.xyxy) for example in examples])
    quick = bootstrap.resampled(Matches(examples, found, CLASSES))
    for resample in range(5):
        rows = np.repeat(np.arange(len(examples)), bootstrap._weights[group_of, resample].astype(int))
        exact = Matches([examples[row] for row in rows], [found[row] for row in rows], CLASSES).mean_average_precision()
        assert quick[resample] == pytest.approx(exact["map50_95"], abs=0.006)


def scores(**ap50):
    return {"map50_95": 0.5, "classes": {name: {"map50": value, "boxes": 30} for name, value in ap50.items()}}


@pytest.mark.parametrize(
    ("low", "high", "milliseconds", "verdict"),
    [
        (0.001, 0.05, 20, "promote"),
        (-0.009, 0.02, 8.9, "promote"),
        (-0.009, 0.02, 9.5, "undecided"),
        (-0.03, 0.02, 5, "undecided"),
        (-0.005, 0.005, 9.5, "reject"),
        (-0.05, -0.02, 1, "reject"),
    ],
)
def test_a_challenger_must_be_better_or_no_worse_and_faster(low, high, milliseconds, verdict):
    contest = Contest(scores(a=0.8), scores(a=0.8), Estimate((low + high) / 2, low, high), 30, milliseconds, 10)
    assert against_champion(contest, GateSettings())[0] == verdict


@pytest.mark.parametrize(
    ("settings", "verdict"),
    [({}, "promote"), ({"class_floors": {"bone": 0.75}}, "reject"), ({"class_drop": 0.05}, "reject")],
)
def test_each_class_has_a_floor(settings, verdict):
    contest = Contest(scores(bone=0.7), scores(bone=0.8), Estimate(0.1, 0.05, 0.15), 30, 10, 10)
    assert against_champion(contest, GateSettings(**settings))[0] == verdict
    assert against_champion(contest, GateSettings(**settings, min_class_boxes=31))[0] == "promote"


def test_a_new_class_does_not_hide_a_loss_and_a_champion_over_the_limit_gives_way():
    even = scores(a=0.8), scores(a=0.8)
    hiding = Contest(*even, Estimate(0.1, 0.05, 0.15), 30, 10, 10, Estimate(-0.1, -0.15, -0.05))
    assert against_champion(hiding, GateSettings())[0] == "undecided"
    assert against_champion(Contest(*even, Estimate(-0.05, -0.07, -0.03), 30, 4, 40), GateSettings(), 5)[0] == "promote"


def test_a_model_that_finds_nothing_is_below_the_floor():
    assert below_floor({"map50": 0.0, "recall": 0.0}, GateSettings())
    assert below_floor({"map50": 0.9, "recall": 0.0}, GateSettings())
