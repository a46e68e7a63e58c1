import contextlib
import shutil

import pytest

from espalier.outcome import NoCandidateError
from espalier.stages import fitting
from espalier_edge.files import read_json
from espalier_pipelines.execution import execute, project_folders
from espalier_pipelines.graph import STAGES, location
from espalier_pipelines.settings import Settings
from helpers import LEAN, espalier, write_files


def refusal(*arguments):
    done = espalier("run", *arguments, "--json", status=2)
    assert not done.stdout
    assert "Training" not in done.stderr
    assert "Traceback" not in done.stderr
    return done.stderr


def test_mistakes_seen_at_once_leave_no_project(scenes, tmp_path):
    (tmp_path / "empty").mkdir()
    project = ("--project", tmp_path / "project")
    assert "nowhere does not exist" in refusal(tmp_path / "nowhere", *project)
    assert "empty holds no photos" in refusal(tmp_path / "empty", *project)
    assert "train.batch = 'many'" in refusal(scenes, *project, "-S", "train.batch=many")
    assert "choose from espalier, adl" in refusal(scenes, *project, "--recipe", "yolo3")
    assert "--budget" in refusal(scenes, *project, "--budget", "15")
    assert "espalier run DATA" in refusal(*project)
    assert "inside the data" in refusal(scenes, "--project", scenes / "project")
    assert not (tmp_path / "project").exists()
    assert not (scenes / "project").exists()


def test_outside_a_project_the_working_directory_is_named(tmp_path):
    assert f"{tmp_path} is not an Espalier project" in espalier("registry", "list", cwd=tmp_path, status=2).stderr


def test_a_batch_that_replaces_the_last_is_pointed_out(project, tmp_path):
    june = write_files(tmp_path / "june", {"unlabelled.jpg": 1})
    assert "no longer includes data/raw" in refusal(june, "--project", project)


def test_another_pipelines_folder_is_not_taken_over(scenes, tmp_path):
    write_files(tmp_path, {"dvc.yaml": "stages: {}\n"})
    assert "another pipeline's dvc.yaml" in refusal(scenes, "--project", tmp_path)
    assert (tmp_path / "dvc.yaml").read_text() == "stages: {}\n"


def test_bad_data_stops_the_run_and_names_the_file(scenes, tmp_path):
    data, project = shutil.copytree(scenes, tmp_path / "data"), ("--project", tmp_path / "project")
    first, *others = sorted((data / "labels").iterdir())
    first.write_bytes(b"\x89\xff\x00junk")
    assert f"{first}: It cannot be read: it is not UTF-8" in refusal(data, *project)

    for label in (first, *others[:20]):
        label.unlink()
    assert "35% of the photos were left out" in refusal(data, *project)
    assert (tmp_path / "project" / "outputs" / "validation" / "data_docs" / "index.html").exists()

    shutil.rmtree(data / "labels")
    assert f"{data}: No photo has labels" in refusal(data, *project)


def test_bad_starting_weights_are_named(project, tmp_path):
    weights = ("--project", project, "--recipe", "yolo11n", "-S", f"weights.yolo11n={tmp_path / 'mine.pt'}")
    assert "mine.pt cannot be read" in refusal(*weights)
    (tmp_path / "mine.pt").write_text("not a model")
    assert "mine.pt cannot be used" in refusal(*weights)


def test_a_failed_slot_does_not_sink_the_others(project, monkeypatch):
    def run_out_of_memory(*_arguments, **_options):
        raise MemoryError("no room")

    def select(settings):
        shutil.rmtree(location("winner"))
        execute(STAGES["select"], settings, project_folders(STAGES["select"], settings.recipes))

    monkeypatch.setattr(fitting, "fit", run_out_of_memory)
    both = Settings(recipes=["espalier", "yolo26n"])
    with contextlib.chdir(project):
        for stage in (stage for stage in STAGES.values() if stage.per_slot):
            execute(stage, both, project_folders(stage, both.recipes, "yolo26n"), "yolo26n")
        select(both)
        assert (
            read_json(location("winner") / "metrics.json")["recipe"]
            == read_json(project / "outputs/winner/choice.json")["name"]
        )
        assert read_json(location("winner") / "leaderboard.json")["yolo26n"]["failure"] == "train failed: no room"
        with pytest.raises(NoCandidateError, match="yolo26n: train failed"):
            select(Settings(recipes=["yolo26n"]))


def test_a_failure_whose_cause_has_passed_is_tried_again(project, tmp_path):
    (in_the_way := tmp_path / "scratch").touch()
    options = ("--recipe", "espalier", *LEAN, "-S", "train.steps=10", "-S", f"resume.folder={in_the_way}")
    assert "train failed" in espalier("run", "--project", project, *options, status=1).stderr
    in_the_way.unlink()
    assert espalier("run", "--project", project).stderr.count("Training espalier") == 1
