import contextlib
import json
import shutil
import sys

import pytest

from espalier.data.settings import DataSettings
from espalier.registry.index import Index, Version
from espalier.stages.snapshot import sources_hashed
from espalier_pipelines.preflight import warm_start_for
from helpers import command


def version(number, *files):
    return Version(number=number, bundle=f"b{number}", recipe="r", weights=f"w{number}", files=dict.fromkeys(files, ""))


@pytest.mark.parametrize(
    ("champion", "blocked", "pinned", "new_data", "expected"),
    [
        ([], {}, None, True, None),
        ([2], {}, None, False, None),
        ([2], {}, "b1", False, "b1"),
        ([2], {}, "b1", True, "b2"),
        ([1], {2: "Misses bones"}, "b2", False, "b1"),
        ([3], {}, "b1", True, None),
    ],
)
def test_the_warm_start_moves_only_for_new_data_or_a_rollback(champion, blocked, pinned, new_data, expected):
    versions = [version(1, "checkpoint/a"), version(2, "checkpoint/a"), version(3, "bundle/a")]
    index = Index(versions=versions, reigns={"default": champion}, blocked=blocked)
    assert warm_start_for(index, pinned, new_data) == expected


def test_the_snapshot_takes_a_runs_digests_and_only_during_that_run(scenes, tmp_path):
    data = shutil.copytree(scenes, tmp_path / "data")
    (tmp_path / "params.yaml").write_text("data: {source: data}")

    def snapshot():
        command(sys.executable, "-m", "espalier_pipelines", "stage", "snapshot", cwd=tmp_path)
        return json.loads((tmp_path / "outputs/source_digest/digest.json").read_text())

    with contextlib.chdir(tmp_path), sources_hashed(DataSettings(source="data")) as digests:
        assert snapshot() == digests
        (data / "classes.txt").write_text("a\nb\nc")
        assert snapshot() == digests
    assert snapshot() != digests
