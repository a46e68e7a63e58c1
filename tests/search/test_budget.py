import pytest

from espalier.outcome import mark_failed
from espalier.search.settings import SearchSettings
from espalier_edge.files import write_json
from espalier_pipelines import running
from espalier_pipelines.budget import shared_out
from espalier_pipelines.graph import location
from espalier_pipelines.params import as_yaml, read_document
from espalier_pipelines.project import Project
from espalier_pipelines.settings import Settings
from espalier_pipelines.timings import Timings


def costs_of(step):
    return {name: lambda cost=cost: cost for name, cost in step.items()}


@pytest.mark.parametrize(
    ("seconds", "finalists", "screens", "trained"),
    [
        (60, 1, False, ["espalier-b"]),
        (600, 1, True, ["espalier-a", "espalier-b"]),
        (3000, 2, True, ["espalier-a", "espalier-b", "baseline"]),
        (30_000, 2, True, ["espalier-a", "espalier-b", "gc", "baseline"]),
    ],
)
def test_a_budget_is_spent_in_full_and_a_small_one_on_one_model(seconds, finalists, screens, trained):
    step = {"espalier-a": 0.1, "espalier-b": 0.05, "gc": 1, "baseline": 1}
    budget = shared_out(seconds, costs_of(step), 2, SearchSettings())
    assert (budget.finalists, budget.screens, list(budget.steps)) == (finalists, screens, trained)
    times = {name: steps * step[name] for name, steps in budget.steps.items()}
    spent = times.pop("baseline", 0) + finalists * times["espalier-b"] + screens * 0.08 * sum(times.values())
    assert spent == pytest.approx(seconds, rel=0.01)


def test_a_small_budget_is_not_spent_on_the_larger_input():
    costs = costs_of({"espalier-320px": 0.08, "espalier-448px": 0.14})
    assert list(shared_out(60, costs, 2, SearchSettings()).steps) == ["espalier-320px"]


def test_a_lone_proposal_gets_both_finalists_time():
    budget = shared_out(3000, costs_of({"espalier-a": 0.1}), 2, SearchSettings())
    assert (budget.finalists, budget.steps) == (1, {"espalier-a": 30_000})


def test_a_papers_pruning_comes_out_of_its_own_time():
    costs = costs_of({"espalier-a": 0.1, "espalier-b": 0.05, "gc": 1})
    steps = shared_out(30_000, costs, 2, SearchSettings(), prunes=True).steps
    assert 1.5 * steps["gc"] == pytest.approx(0.1 * steps["espalier-a"], rel=0.01)


def test_only_a_baseline_that_was_trained_binds_later_budgets(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_json(location("version") / "version.json", {"hash": "the same photos"})

    def steps_for(affordable):
        return Timings(Settings()).baseline_steps(affordable, growth=3).get("baseline")

    assert [steps_for(5000), steps_for(0), steps_for(400)] == [5000, None, 400]
    Timings(Settings(budget={"steps": {"baseline": 400}})).record_trained_baseline()
    mark_failed(location("trained", "baseline"), "out of memory")
    Timings(Settings(budget={"steps": {"baseline": 5000}})).record_trained_baseline()
    assert [steps_for(0), steps_for(1000), steps_for(1200)] == [400, 400, 1200]


def test_a_budget_follows_edits_to_the_file_and_keeps_the_users_own_figures(scenes, tmp_path, monkeypatch):
    def budgeted(settings, seconds):
        steps = {"espalier-a": int(seconds / (settings.latency_ms or 1))}
        return {"budget": {"seconds": seconds, "steps": steps}, "train.steps": None}

    monkeypatch.setattr(running, "budgeted", budgeted)
    project, params = Project(tmp_path), tmp_path / "params.yaml"

    def settled(edits, changes, seconds=None):
        params.write_text(as_yaml(read_document(params) | edits))
        with project.entered():
            index = running.preflight(project.prepare(changes)).index()
            settings = running._settled(project, changes, seconds, index, "the same photos")
        return settings.budget.steps["espalier-a"], settings.budget.finalists, settings.train.steps

    project.prepare({"data.source": str(scenes)})
    assert settled({}, {}, 600) == (600, 2, None)
    assert settled({"latency_ms": 2}, {}) == (300, 2, None)
    assert settled({"budget": {"seconds": 60, "steps": {"espalier-a": 300}}}, {}) == (30, 2, None)
    assert settled({"budget": {"seconds": 60, "steps": {"espalier-a": 7}}}, {}) == (7, 2, None)
    assert settled({}, {"data.source": str(scenes)}) == (7, 2, None)
    assert settled({}, {"budget.finalists": 1}) == (7, 1, None)
    assert settled({}, {"budget.finalists": 1}, 60) == (30, 1, None)
    assert settled({}, {}) == (30, 1, None)
    assert settled({"train": {"steps": 5}}, {}) == (30, 1, 5)
