import importlib
import inspect
import sys

import pytest
from dvc.utils.serialize import modify_yaml
from ruamel.yaml import YAML

from espalier.fingerprint import reachable_from
from espalier_pipelines.dvc_main import LockWriter
from espalier_pipelines.generated import rendered_files
from espalier_pipelines.graph import BUILD, STAGES
from helpers import CHECKOUT, command


def test_the_generated_files_are_current():
    stale = [name for name, text in rendered_files().items() if (CHECKOUT / name).read_text() != text]
    assert not stale, "run `make generated`"


@pytest.mark.parametrize("stage", STAGES.values(), ids=STAGES)
def test_a_stage_takes_what_the_graph_gives_it(stage):
    signature = inspect.signature(importlib.import_module(stage.module).run)
    given = {*stage.sections, *stage.inputs, *stage.makes} | ({"slot"} & signature.parameters.keys())
    assert signature.bind(**dict.fromkeys(given)).arguments


def test_stages_come_after_what_they_need():
    made = set()
    for stage in STAGES.values():
        assert made >= set(stage.needs)
        made |= set(stage.makes)


def test_the_build_half_sees_neither_test_nor_the_registry():
    assert not [stage for stage in BUILD if "test_set" in stage.needs or "registry" in stage.settings]


def test_a_fingerprint_covers_a_stages_own_code_and_no_more():
    train, ingest = reachable_from("espalier.stages.train"), reachable_from("espalier.stages.ingest")
    assert {"espalier.training.assigner", "espalier_edge.photos"} <= train
    assert not {"espalier_edge.server.app", "espalier.data.readers.yolo"} & train
    assert "espalier.data.readers.yolo" in ingest
    assert "espalier.training.assigner" not in ingest


@pytest.mark.parametrize(("module", "spared"), [("commands.app", []), ("cli", ["typer"])])
def test_starting_imports_nothing_heavy(module, spared):
    heavy = {"numpy", "pydantic", "torch", "dvc", *spared}
    code = f"import sys, espalier_pipelines.{module}; print({heavy} & sys.modules.keys())"
    assert command(sys.executable, "-c", code).stdout == "set()\n"


def test_the_lock_is_what_dvc_would_write_even_if_another_writes_in_between(tmp_path):
    ours, theirs, writer = tmp_path / "ours.lock", tmp_path / "dvc.lock", LockWriter()
    for step, (name, value) in enumerate([("a", 1), ("b@虫", [None, "1e3"]), ("a", True), ("c", {}), ("b@虫", 0.5)]):
        for modify, path in ((modify_yaml if step == 3 else writer.modify, ours), (modify_yaml, theirs)):
            with modify(str(path)) as lock:
                lock["schema"] = "2.0"
                lock.setdefault("stages", {})[name] = {"cmd": "espalier stage", "params": {"value": value}}
        assert repr(YAML(typ="safe").load(ours)) == repr(YAML(typ="safe").load(theirs))
