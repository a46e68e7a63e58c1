import pytest

from espalier.evaluation.selection import choose, front_of
from espalier.evaluation.settings import SelectSettings


def row(slot, map50_95, milliseconds, step="trained", graph=None, **ap50):
    return {
        "recipe": slot,
        "step": step,
        "after": "trained",
        "graph": graph or slot + step,
        "precision": "int8" if step.endswith("int8") else "float32",
        "val": dict.fromkeys(("precision", "recall", "map50", "map50_95"), map50_95)
        | {"classes": {label: {"map50": own, "boxes": 3 if label == "rare" else 50} for label, own in ap50.items()}},
        "latency": {"median_ms": milliseconds},
        "size": {"file_bytes": milliseconds, "gflops": milliseconds, "params_fused": milliseconds},
    }


ROWS = {
    "baseline": row("baseline", 0.496, 13),
    "wide": row("wide", 0.503, 3),
    "slim": row("slim", 0.497, 2),
    "tiny": row("tiny", 0.494, 1),
    "broken": {"failure": "no room"},
}


@pytest.mark.parametrize(
    ("settings", "limit_ms", "winner"),
    [
        ({}, None, "slim"),  # tiny is within the margin, but below the baseline
        ({"margin": 0}, None, "wide"),
        ({"by": "accuracy"}, None, "wide"),
        ({"by": "accuracy"}, 2.5, "slim"),
        ({"by": "weighted_score"}, None, "wide"),
        ({}, 1.5, "tiny"),
        ({}, 0.1, "tiny"),
    ],
)
def test_who_wins(settings, limit_ms, winner):
    assert choose(ROWS, SelectSettings(**settings), limit_ms).name == winner


@pytest.mark.parametrize("by", ["speed", "accuracy", "weighted_score"])
@pytest.mark.parametrize(
    ("fast", "winner"),
    [
        ({"crack": 0.03}, "slow"),
        ({"crack": 0.25}, "fast"),
        ({"rare": 0}, "fast"),  # too few boxes to tell
        ({"crack": 0.03, "stain": 0.95}, "fast"),  # each has lost one
    ],
)
def test_a_good_mean_does_not_make_up_for_a_lost_class(by, fast, winner):
    usual = {"crack": 0.4, "stain": 0.4, "rare": 0.9}
    rows = {"fast": row("fast", 0.51, 1, **usual | fast), "slow": row("slow", 0.5, 3, **usual)}
    choice = choose(rows, SelectSettings(by=by), None)
    assert (choice.name, "far less of 'crack'" in choice.reason) == (winner, winner == "slow")


def test_one_that_lost_a_class_does_not_take_its_networks_other_model_with_it():
    rows = {
        "baseline": row("baseline", 0.25, 13, crack=0.5),
        "fresh": row("fresh", 0.40, 2, graph="g", crack=0.6),
        "champion": row("champion", 0.42, 2, graph="g", crack=0.2),
    }
    assert (choose(rows, SelectSettings(), None).name, front_of(rows)) == ("fresh", ["fresh"])


def test_the_front():
    assert front_of(ROWS) == ["tiny", "slim", "wide"]


def test_timing_noise_favours_neither_a_worse_step_nor_int8():
    rows = {"a": row("a", 0.5, 10.1, graph="g"), "a+distilled": row("a", 0.495, 9.9, "distilled", "g")}
    for int8_ms, winner in ((9.9, "a"), (7, "a+int8")):
        assert (
            choose(rows | {"a+int8": row("a", 0.498, int8_ms, "trained-int8")}, SelectSettings(), None).name == winner
        )
