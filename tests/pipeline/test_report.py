import base64
import json
import re
import shlex

import numpy as np
import pytest

from espalier.data.dataset import Dataset
from espalier.data.examples import Example
from espalier.data.synthetic import make_scene
from espalier.models.checkpoint import Checkpoint
from espalier.report import charts
from espalier.report.heatmaps import grad_cam
from espalier.report.mistakes import disagreements
from espalier_edge.boxes import Detections
from espalier_pipelines.params import from_changes, load, parse_assignments
from helpers import espalier

NAME = "<img src=x onerror=alert(1)> $\\bad{ & 虫"


def test_the_report_opens_offline_with_every_picture_and_names_stay_text(project, page):
    rename = f"data.classes={json.dumps({'stone': NAME})}"
    options = ("-S", "train.steps=80", "-S", "int8.enabled=false", "-S", "runtimes=[]", "-S", "report.heatmaps=true")
    summary = json.loads(espalier("run", "--project", project, "--json", "-S", rename, *options).stdout)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(f"file://{summary['report']}")
    assert [url for url in requests if not url.startswith("data:")] == [page.url]
    assert page.evaluate("[...document.images].filter(image => !image.naturalWidth).length") == 0
    assert page.locator("h2").count() == 7
    assert NAME in page.locator("td").all_inner_texts()
    assert "No stock detector stands beside it as a baseline." in page.locator("p").all_inner_texts()

    words = shlex.split(page.locator("pre").last.inner_text().replace("\\\n", " "))
    assert from_changes(parse_assignments([*words[3::2], "runtimes=[]", "report.heatmaps=true"])) == load(
        project / "params.yaml"
    )


def test_an_undecided_verdict_gives_its_whole_command(project, page):
    options = ("-S", "thresholds.recall=0.5", "--json")
    summary = json.loads(espalier("run", "--project", project, *options).stdout)
    assert summary["reason"].endswith("`espalier registry promote 2`.")
    page.goto(f"file://{summary['report']}")
    advised = page.locator(".verdict code").inner_text().split()

    espalier(*advised[1:], cwd=project)
    assert "registry promote" not in espalier("run", cwd=project).stdout
    versions = json.loads(espalier("registry", "list", "--json", cwd=project).stdout)
    assert [(each["champion"], each["test_photos"]) for each in versions] == [(False, 9), (True, 9)]


def test_a_chart_keeps_a_name_as_text():
    drawn = base64.b64decode(re.sub(".*base64,", "", charts.class_counts({"<b>$x$": 3}))).decode()
    assert "&lt;b&gt;$x$" in drawn


def test_the_front_does_not_magnify_noise():
    rows = {name: {"latency": {"median_ms": 2 + n}, "val": {"map50_95": 0.5 + n / 1e4}} for n, name in enumerate("ab")}
    drawn = base64.b64decode(re.sub(".*base64,", "", charts.front(rows, ["a"], "a"))).decode()
    assert {"0.48", "0.52"} <= set(re.findall(r">([\d.]+)</text>", drawn))


def test_false_rejects_say_how_many_photos_they_are_of(trained, page):
    test = Dataset.load(trained[0] / "outputs" / "test_set")
    having = [{test.classes[n] for n in example.class_ids} for example in test.examples(bytes)]
    without = [sum(name not in labels for labels in having) for name in test.classes]
    page.goto(f"file://{trained[1]['report']}")
    shown = page.locator("h3:text('Each class') + table td:nth-child(5) small").all_inner_texts()
    assert shown == [f"of {count}" for count in without if 0 < count < len(having)] != []


def test_each_kind_of_mistake_is_found():
    boxes = np.array([(n * 20, 0, n * 20 + 10, 10) for n in range(4)], np.float32)
    example = Example(bytes, 100, 100, boxes[:3], np.array([0, 0, 1]))
    found = Detections(boxes[[0, 1, 3]], np.array([0.9, 0.8, 0.7], np.float32), np.array([0, 1, 1]))
    confusion, mistakes = disagreements([example], [found], 2)
    assert confusion.tolist() == [[1, 1, 0], [0, 0, 1], [0, 1, 0]]
    assert [(each.kind, each.box[0]) for each in mistakes] == [("confused", 20), ("false alarm", 60), ("missed", 40)]


def test_the_heat_lies_on_the_objects(trained):
    scene = make_scene(seed=9, number=0, side=160)
    heat = grad_cam(Checkpoint.load(trained[0] / "outputs/winner/checkpoint").detector.eval(), scene.pixels)
    inside = np.zeros(heat.shape, bool)
    for x1, y1, x2, y2 in scene.xyxy.astype(int):
        inside[y1:y2, x1:x2] = True
    assert heat.max() == pytest.approx(1)
    assert heat[inside].mean() > 2 * heat[~inside].mean()
