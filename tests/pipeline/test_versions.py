"""Data versions and S3, against a real MinIO on loopback."""

import json
import shutil

import pytest

from espalier.data.dataset import Dataset
from espalier.data.synthetic import write_scenes
from espalier_edge.bundle import Bundle
from espalier_edge.errors import InputError
from helpers import LEAN, SMALL, command, espalier, read


def test_an_s3_prefix_reads_as_its_folder_does(s3, scenes):
    for path in scenes.rglob("*.*"):
        s3.upload_file(str(path), "plant", f"may/{path.relative_to(scenes)}")
    s3.put_object(Bucket="plant", Key="may-old/stray.txt", Body=b"0 .5 .5 .1 .1")
    reading = read("s3://plant/may")
    assert (reading.dataset.hash(), reading.findings) == (read(scenes).dataset.hash(), [])

    s3.put_object(Bucket="plant", Key="may/classes.txt", Body=b"a\nb\nc")
    assert read("s3://plant/may/").dataset.classes == ["a", "b", "c"]
    with pytest.raises(InputError, match=r"s3://nowhere/may.* cannot be read"):
        read("s3://nowhere/may")


@pytest.mark.parametrize("remote", ["folder", "s3"])
def test_an_old_version_is_restored_in_a_fresh_clone_after_the_source_is_gone(
    remote, request, project, scenes, bundle, tmp_path
):
    before = Dataset.load(project / "outputs" / "test_set").images["photo"]
    raw = project / "data" / "raw"
    write_scenes(raw, 20, seed=4, side=192)
    for path in raw.rglob("tray-3-0000*"):
        path.unlink()
    command("dvc", "repro", "split", cwd=project)
    assert not before.isin(Dataset.load(project / "outputs" / "train_set").images["photo"]).any()

    if remote == "s3":
        request.getfixturevalue("s3")
    command(
        "dvc", "remote", "add", "-d", "store", "s3://plant/dvc" if remote == "s3" else tmp_path / "remote", cwd=project
    )
    command("dvc", "push", cwd=project)
    command("git", "add", ".", cwd=project)
    command("git", "commit", "-m", "A second batch", cwd=project)
    command("git", "clone", project, tmp_path / "clone")
    shutil.rmtree(project)

    command("dvc", "pull", "store/photos", "store/history", cwd=tmp_path / "clone")
    espalier("restore", bundle.path, tmp_path / "restored", "--project", tmp_path / "clone")
    restored, original = read(tmp_path / "restored").dataset, read(scenes).dataset
    assert set(restored.images["photo"]) == set(original.images["photo"])
    assert restored.box_counts() == original.box_counts()
    assert set(restored.images.query("supplied_split == 'test'")["photo"]) == set(before)


def test_tiles_and_offline_copies_through_the_whole_pipeline(tmp_path):
    write_scenes(tmp_path / "data", 20, seed=5, side=300)
    archive = shutil.make_archive(tmp_path / "batch", "zip", tmp_path / "data")
    changes = ("model.size=64", "model.tile=128", "augment.balance=0.5", "augment.paste=0.5", "train.steps=4")
    options = [part for change in changes for part in ("-S", change)]
    summary = json.loads(
        espalier("run", archive, "--project", tmp_path / "project", *LEAN, *SMALL, *options, "--json").stdout
    )

    outputs = tmp_path / "project" / "outputs"
    assert Bundle.open(tmp_path / summary["bundle"]).manifest.framing.tiling.side == 128
    extras, training = Dataset.load(outputs / "extra_set"), Dataset.load(outputs / "train_set")
    assert len(extras.images) >= 7
    assert set(extras.images["file"]) <= set(training.images["file"])
    assert (outputs / "preview" / "contact-sheet.png").stat().st_size > 10_000
    reply = json.loads(
        espalier("predict", summary["bundle"], tmp_path / "data" / "images", "--conf", 0, "--json").stdout
    )
    assert max(found["box"][2] for found in reply[0]["detections"]) > 128
