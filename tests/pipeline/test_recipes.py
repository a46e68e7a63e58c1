"""Distillation and pruning as stages of a project, and what is refused before any training."""

import itertools
import json
import shutil

import pytest
import torch

from espalier.ablations import ABLATIONS
from espalier.data.dataset import Dataset
from espalier.models.checkpoint import Checkpoint
from espalier.models.designs import Adl, Plugin
from espalier.models.detector import Detector
from espalier.stages import plan, snapshot
from espalier.stages.course import Course
from espalier.stages.fitting import Job, Pupil
from espalier.training.settings import TrainSettings
from espalier.training.validation import Validator
from espalier_edge.bundle import Bundle
from espalier_edge.errors import InputError
from espalier_edge.files import read_json, write_json
from espalier_pipelines.comparing import ablation_rows
from espalier_pipelines.graph import STAGES, location
from espalier_pipelines.params import from_changes, parse_assignments
from espalier_pipelines.settings import Settings
from helpers import LEAN, espalier, write_files

TINY = (*LEAN, "-S", "model.size=64", "-S", "train.steps=6", "-S", "compress.length=0.5")


def settings_of(*assignments):
    return from_changes(parse_assignments(assignments))


def test_every_step_is_a_stage_and_a_candidate(project):
    arguments = ("--project", project, "--recipe", "apple", *TINY, "-S", "compress.control=true")
    log = espalier("run", *arguments).stderr
    assert log.count("Training apple (teacher apple-s) at 64x64 for 6 steps") == 1
    assert log.count("Training apple (distillation) and apple (control) at 64x64 for 3 steps") == 2

    rows = read_json(project / "outputs" / "winner" / "leaderboard.json")
    steps = ["distilled", "distilled-control", "pruned", "redistilled", "redistilled-control"]
    assert list(rows) == ["apple", *(f"apple+{step}" for step in steps)]
    assert all("gain" in rows[f"apple+{step}"] for step in steps)
    assert "What pruning left of apple" in (project / "outputs" / "summary" / "report.html").read_text()
    whole, pruned, last = (rows[name]["size"] for name in ("apple", "apple+pruned", "apple+redistilled"))
    assert pruned == last
    assert pruned["gflops"] <= whole["gflops"] / 3 + 0.001
    lineage = Bundle.open(project / "outputs/slots/apple/exported/redistilled").manifest.lineage["training"]
    assert (lineage["teacher"]["purpose"], lineage["start"]["purpose"]) == ("teacher apple-s", "recovery")

    # Another target repeats nothing before the cut. One that cannot be met leaves the earlier models standing.
    log = espalier("run", "--project", project, "-S", "variants.apple.prune.latency_ms=0.0001").stderr
    assert "Training" not in log
    rows = read_json(project / "outputs" / "winner" / "leaderboard.json")
    assert "raise prune.latency_ms" in rows["apple+pruned"]["failure"]
    assert "val" in rows["apple+distilled"]


def test_comparing_over_seeds_gives_mean_and_spread_and_leaves_the_project_as_it_was(project):
    kept = [project / "params.yaml", project / "outputs" / "winner" / "bundle" / "bundle.json"]
    espalier("init", project, "-S", "budget={seconds: 600, steps: {gc: 1}}")
    before = [path.read_bytes() for path in kept]
    tiny = (*LEAN, "-S", "model.size=64", "-S", "train.steps=null", "-S", "variants.gc.schedule={epochs: 2, batch: 16}")
    arguments = ("--project", project, "--recipe", "gc", "--seeds", 2, *tiny, "--json")
    table = json.loads(espalier("compare", *arguments).stdout)

    (row, suppressed), slots = table["rows"], [project / "outputs" / "slots" / slot for slot in ("gc", "gc-seed1")]
    manifests = [Bundle.open(slot / "scored" / "trained").manifest for slot in slots]
    first, second = (manifest.metrics["val"]["map50"] for manifest in manifests)
    assert (row["name"], row["runs"], row["map50"]) == ("gc", 2, pytest.approx((first + second) / 2))
    assert row["spread"]["map50"] == pytest.approx(abs(first - second) / 2**0.5)
    assert manifests[0].files != manifests[1].files
    first_steps, second_steps = (manifest.lineage["training"]["steps"] for manifest in manifests)
    assert first_steps == second_steps > 1
    twin = Bundle.open(slots[0] / "scored" / "trained-nms").manifest
    assert (manifests[0].iou, twin.iou, suppressed["name"]) == (1, 0.6, "gc+nms")
    assert twin.lineage["weights"] == manifests[0].lineage["weights"]
    assert twin.files["model.onnx"] != manifests[0].files["model.onnx"]
    assert [path.read_bytes() for path in kept] == before


def test_a_comparison_says_which_rows_had_pretrained_weights(project, tmp_path):
    torch.save({"model": Detector("yolov8n", 2).network}, tmp_path / "mine.pt")
    arguments = ("--project", project, "--recipe", "yolov8n", *TINY, "-S", f"weights.yolov8n={tmp_path / 'mine.pt'}")
    assert "From pretrained weights, not from scratch: yolov8n." in espalier("compare", *arguments).stdout


@pytest.mark.parametrize(
    ("warm", "budgeted", "goes_on"), [(True, False, True), (False, True, True), (False, False, False)]
)
def test_trained_weights_and_budgeted_runs_go_on_through_falling_scores(
    project, monkeypatch, tmp_path, warm, budgeted, goes_on
):
    falling = itertools.count(1, -0.01)
    monkeypatch.setattr(Validator, "score", lambda *_: {"map50": 0, "map50_95": next(falling)})
    monkeypatch.chdir(project)
    Job(
        course=Course.load(location("train_course", "espalier")).model_copy(update={"steps": 40}),
        pupils={"model": Pupil(start=location("trained", "espalier") / "model" if warm else None)},
        output=tmp_path,
        train=TrainSettings(steps=None if budgeted else 40, patience=1),
        augment=Settings().augment,
        resume=Settings().resume,
        **{name: location(name) for name in ("photos", "train_set", "extra_set", "val_set")},
    ).run()
    record = read_json(tmp_path / "model/checkpoint/training.json")
    assert record["best_step"] < 20
    assert (record["steps"] == 40) == goes_on


@pytest.mark.parametrize("paper", ABLATIONS)
def test_an_ablation_runs_from_the_plain_detector_to_the_papers(paper):
    variants = Settings(variants=ablation_rows(Settings(), paper)).variants
    designs = [recipe.detector for recipe in variants.values()]
    assert len(set(designs)) == len(designs) >= 4
    assert designs[-1] == Settings(variants={paper: {}}).variants[paper].detector


def test_a_variant_changes_only_what_it_names():
    mine = settings_of("variants.mine.base=adl", "variants.mine.distil.teacher.scale=s", "recipes=[mine]").variants[
        "mine"
    ]
    assert (mine.detector, mine.distil.teacher, mine.distil.cwd) == (Adl(), Adl(scale="s"), 1)


def test_mistakes_in_variants_are_named_at_once():
    with pytest.raises(InputError) as raised:
        settings_of("variants.adl.detector.adwon=false", "variants.gc.prune.speedup=1", "variants.mie.distil.cwd=-1")
    for key in ("variants.adl.detector.adwon", "variants.gc.prune.speedup", "variants.mie.distil.cwd"):
        assert key in str(raised.value)
    with pytest.raises(InputError, match="only a stock detector"):
        settings_of("weights.adl=mine.pt")


def test_a_papers_schedule_stands_in_unless_a_length_is_given():
    published = Settings(variants={"adl": {}}).variants["adl"].schedule
    whole = TrainSettings(batch=8).following(published)
    assert (whole.epochs, whole.batch, whole.optimiser, whole.rates) == (200, 8, "sgd", (0.01, 0.9, 0.0005))
    assert TrainSettings(epochs=5).following(published) == TrainSettings(epochs=5)


@pytest.fixture
def planned(trained, tmp_path):
    """Runs `snapshot` and `plan` for the last recipe of these settings."""

    def run(*assignments):
        settings, root = settings_of(f"data.source={trained[0] / 'data/raw'}", *assignments), tmp_path / "planned"
        shutil.rmtree(root, ignore_errors=True)
        for stage in (snapshot, plan):
            declared = STAGES[stage.__name__.split(".")[-1]]
            made_here = ("outside", *declared.outputs)
            folders = {
                name: root / name if name in made_here else trained[0] / location(name) for name in declared.inputs
            }
            folders |= {name: root / name for name in declared.outputs}
            sections = {name: getattr(settings, name) for name in declared.sections}
            stage.run(**sections, **folders, **{"slot": settings.recipes[-1]} if declared.per_slot else {})
        return root

    return run


@pytest.mark.parametrize(
    ("assignments", "message"),
    [
        (["variants.apple.distil.teacher={family: yolov8}"], r"yolov8n cannot teach.*strides \(8, 16, 32\)"),
        (["variants.apple={distil: null, redistil: null, prune: {speedup: 400}}"], r"[\d.]+ times fewer FLOPs; lower"),
        (["variants.apple.detector.pyramid=p6", "model.size=96"], "cannot take model.size = 96. Use a multiple of 64"),
        (["variants.apple.distil.teacher_checkpoint=nowhere"], "nowhere has no checkpoint.json"),
        (["variants.apple.detector={family: plugin, name: absent}"], "No installed package has the detector absent"),
    ],
)
def test_what_cannot_work_is_refused_before_training(planned, assignments, message):
    with pytest.raises(InputError, match=message):
        planned("recipes=[apple]", *assignments)


def test_apples_teacher_follows_its_pyramid(planned):
    (teacher,) = read_json(
        planned("recipes=[apple]", "variants.apple.detector.pyramid=p6") / "teacher_course" / "course.json"
    )["designs"].values()
    assert (teacher["pyramid"], teacher["scale"], teacher["deformable"]) == ("p6", "s", True)


def test_a_named_teacher_must_have_the_same_classes_and_no_held_out_photo(planned, trained, tmp_path):
    teacher = trained[0] / "outputs" / "winner" / "checkpoint"
    root = planned("recipes=[espalier]", f"variants.espalier.distil={{cwd: 1, teacher_checkpoint: {teacher}}}")
    assert (root / "teacher_course" / "skipped.json").exists()
    assert read_json(root / "distil_course" / "given" / "trained_on.json") == read_json(
        teacher.parent / "trained_on.json"
    )

    shutil.copytree(teacher, tmp_path / "leaky" / "checkpoint")
    write_json(
        tmp_path / "leaky" / "trained_on.json", list(Dataset.load(trained[0] / location("test_set")).images["photo"])
    )
    with pytest.raises(InputError, match="trained on 9 of this project's val and test photos"):
        planned(
            "recipes=[espalier]",
            f"variants.espalier.distil={{cwd: 1, teacher_checkpoint: {tmp_path / 'leaky' / 'checkpoint'}}}",
        )

    Checkpoint(Detector("yolo11n", 1), ["weed"]).save(tmp_path / "other")
    with pytest.raises(InputError, match=r"other cannot teach this student: it has the classes \['weed'\]"):
        planned("recipes=[espalier]", f"variants.espalier.distil={{cwd: 1, teacher_checkpoint: {tmp_path / 'other'}}}")


def test_a_users_detector_needs_only_an_entry_point(planned, tmp_path, monkeypatch):
    source = (
        "from ultralytics.nn.tasks import DetectionModel\n"
        "def build(classes, scale):\n"
        "    return DetectionModel(f'yolov8{scale}-ghost.yaml', nc=classes, verbose=False)\n"
    )
    files = {
        "my_nets.py": source,
        "my_nets-1.0.dist-info/METADATA": "Name: my-nets\nVersion: 1.0\n",
        "my_nets-1.0.dist-info/entry_points.txt": "[espalier.detectors]\nghostly = my_nets:build\n",
    }
    monkeypatch.syspath_prepend(write_files(tmp_path / "site", files))
    assignments = ("variants.mine={detector: {family: plugin, name: ghostly}, prune: {speedup: 1.5}}", "recipes=[mine]")
    first = read_json(planned(*assignments) / "train_course" / "course.json")
    (tmp_path / "site" / "my_nets.py").write_text(source + "# changed\n")
    assert read_json(planned(*assignments) / "train_course" / "course.json") != first

    Checkpoint(Detector(Plugin(name="ghostly"), 1), ["a"]).save(tmp_path / "saved")
    assert Checkpoint.load(tmp_path / "saved").detector.design == Plugin(name="ghostly")
