import hashlib
import json
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from espalier.data.examples import Example
from espalier.data.synthetic import write_scenes
from espalier.models import speed, weights
from espalier.models.checkpoint import Checkpoint
from espalier.models.classes import with_classes
from espalier.models.designs import Espalier
from espalier.models.detector import Decoded, Detector
from espalier.models.settings import ModelSettings
from espalier.search import proposals as proposing
from espalier.search.proposals import Proposal, finalists_among, propose
from espalier.search.settings import SearchSettings, is_ours
from espalier.search.tailoring import Objects, heads_for, inputs_for
from espalier_edge.errors import InputError
from espalier_edge.files import read_json
from espalier_edge.views import Framing
from espalier_pipelines.params import load, read_document
from espalier_pipelines.timings import Timings
from helpers import LEAN, command, espalier
from networks import pictures, settled
from servers import recording


def objects_of(photo_side, *sides):
    boxes = np.array([(0, 0, side, side) for side in sides for _ in range(30)], np.float32)
    return Objects.of([Example(bytes, photo_side, photo_side, boxes, np.arange(len(boxes)) // 30)])


@pytest.mark.parametrize(
    ("photo_side", "sides", "size", "tile", "strides"),
    [
        (640, [40], 288, None, (8,)),
        (640, [200], 128, None, (16,)),
        (640, [40, 500], 288, None, (8, 16, 32)),
        (4000, [30], 640, 1056, (8,)),
        (640, [6], 640, None, (4, 8)),
    ],
)
def test_the_data_sets_the_input_the_tiles_and_the_heads(photo_side, sides, size, tile, strides):
    objects = objects_of(photo_side, *sides)
    likeliest = inputs_for(objects, ModelSettings())[0]
    assert (likeliest.size, likeliest.tile, heads_for(objects, likeliest).strides) == (size, tile, strides)


@given(st.integers(20, 8000), st.floats(0.001, 1), st.floats(0.001, 1))
def test_any_data_gets_a_valid_design(photo_side, first, second):
    objects = objects_of(photo_side, first * photo_side, second * photo_side)
    for model in inputs_for(objects, ModelSettings()):
        assert ModelSettings(**model.model_dump()).side <= 640
        assert Espalier(**heads_for(objects, model).model_dump()).strides


@pytest.mark.parametrize(("size", "strides"), [(352, (8,)), (512, (16,))])
def test_objects_keep_the_finer_head_until_they_span_two_strides(size, strides):
    assert heads_for(objects_of(640, 43), ModelSettings(size=size)).strides == strides


def test_a_size_that_the_user_set_is_kept():
    assert inputs_for(objects_of(640, 40), ModelSettings(size=416)) == [ModelSettings(size=416)]


@pytest.mark.parametrize(("paper", "second"), [(0.51, "slim"), (0.53, "paper")])
def test_the_finalists(paper, second):
    times = {"best": 2, "alike": 1.9, "slim": 1, "paper": None}
    shape = {"design": Espalier(), "model": ModelSettings(), "framing": Framing(width=64, height=64)}
    proposals = {name: Proposal(**shape, milliseconds=time) for name, time in times.items()}
    assert finalists_among(proposals, {"best": 0.5, "alike": 0.49, "slim": 0.4, "paper": paper}) == ["best", second]


@pytest.mark.parametrize(("limit_ms", "sides"), [(None, {224, 288, 384}), (2, {224, 288}), (0.1, {224})])
def test_an_input_too_large_for_the_limit_is_not_proposed(monkeypatch, limit_ms, sides):
    watch = SimpleNamespace(baseline_ms=12, milliseconds=lambda design, framing: design.width * framing.width**2 / 1e6)
    monkeypatch.setattr(proposing, "Stopwatch", lambda *_: watch)
    examples = [Example(bytes, 640, 640, np.float32([(0, 0, 40, 40)] * 30), np.zeros(30, int))]
    proposed = propose(SearchSettings(), ModelSettings(), limit_ms, False, examples, 1)
    assert {each.model.side for name, each in proposed.items() if is_ours(name)} == sides


@pytest.mark.parametrize("name", ["espalier", "yolo26n", "adl", "mie"])
def test_a_new_class_leaves_the_known_ones_as_they_were(name):
    old = settled(Detector(name, 2))
    new = with_classes(Checkpoint(old, ["b", "d"]), ["a", "d", "b"])
    (boxes, scores), (new_boxes, new_scores) = (Decoded(each, 128, 64).eval()(pictures(1)) for each in (old, new))
    torch.testing.assert_close((new_boxes, new_scores[:, [2, 1]]), (boxes, scores))
    assert new_scores[:, 0].max() < 0.05


def test_weights_are_fetched_only_with_their_checksum(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    with recording(lambda *_: (200, b"some weights")) as (url, _):
        with pytest.raises(InputError, match="checksum"):
            weights.fetch("yolo11n", url)
        assert not weights.place_of("yolo11n").exists()
        monkeypatch.setitem(weights.PUBLISHED, "yolo11n", ("v1", hashlib.sha256(b"some weights").hexdigest()))
        assert weights.fetch("yolo11n", url).read_bytes() == b"some weights"


def test_the_default_run_with_fetched_weights_then_a_week_later_with_a_new_class(scenes, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "share"))
    stock = settled(Detector("yolo11n", 2)).network
    stock.names = {0: "pellet", 1: "cow"}
    weights.place_of("yolo11n").parent.mkdir(parents=True)
    torch.save({"model": stock}, weights.place_of("yolo11n"))
    data, project = shutil.copytree(scenes, tmp_path / "data"), tmp_path / "project"
    options = (*LEAN, "-S", "model.size=128", "-S", "data.classes.stone=null", "-S", "search.speedup=4")

    # As `--budget` would pin them. Steps for a proposal that is gone stand in for those of any other.
    pinned = "budget={steps: {espalier-gone: 240, baseline: 6, champion: 240}}"
    done = espalier("run", data, "--project", project, "--json", *options, "-S", pinned)
    first, winner = json.loads(done.stdout), project / "outputs" / "winner"
    rows, record = read_json(winner / "leaderboard.json"), read_json(winner / "training.json")
    assert (first["verdict"], first["recipe"][:9], len(record["screening"])) == ("promote", "espalier-", 2)
    assert list(rows) == ["baseline", "finalist-1", "finalist-1+distilled", "finalist-2", "finalist-2+distilled"]
    assert read_json(winner / "baseline" / "bundle" / "bundle.json")["lineage"]["starting_weights"]
    assert "The baseline" in (project / first["report"]).read_text()
    assert "last-run.json" in command("git", "status", "--short", cwd=project).stdout, "a clone needs it"

    write_scenes(data, 10, seed=4, side=192)
    done = espalier(
        "run", "--project", project, "--json", "-S", "data.classes={}", "-S", "recipes=[finalist-1,champion]"
    )
    assert read_document(project / "params.yaml")["warm_start"].startswith(first["bundle"].split("/")[-2])
    rows = read_json(winner / "leaderboard.json")
    warm = read_json(project / "outputs/slots/champion/trained/model/checkpoint/training.json")
    assert (warm["steps"], list(rows["champion"]["val"]["classes"])) == (80, ["pellet", "shell", "stone"])
    known = [np.mean([rows[name]["val"]["classes"][each]["map50"] for each in ("pellet", "shell")]) for name in rows]
    assert known[1] > known[0] - 0.05

    # A budget times the champion's step on today's photos, which have a class that it lacks.
    monkeypatch.chdir(project)
    assert Timings(load(project / "params.yaml")).of_champion() > 0


def test_a_share_of_time_is_the_same_on_a_machine_that_grows_busy(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(speed, "time", SimpleNamespace(perf_counter=lambda: now[0]))

    def network(seconds):
        def run():
            now[0] += seconds * (3 if now[0] > 0.1 else 1)

        return run

    assert speed.share_of(network(0.002), network(0.012)) == pytest.approx(1 / 6)
