import pytest

from espalier_edge.durations import parse_duration
from espalier_edge.errors import InputError
from espalier_pipelines.params import as_yaml, load, parse_assignments, read_document, with_changes


def test_every_mistake_is_named_at_once(tmp_path):
    (tmp_path / "params.yaml").write_text("train:\n  bacth: 8\nmodel:\n  size: 100\ncolour: red\n")
    changes = parse_assignments(["recipes=[yolo99]", "split.group_pattern=(", "epochs=3", "train.learning_rate=.nan"])
    with pytest.raises(InputError) as raised:
        load(tmp_path / "params.yaml", changes)
    for expected in (
        "params.yaml or the command line",
        "train.bacth: there is no such setting. Did you mean train.batch?",
        "epochs: there is no such setting. Did you mean train.epochs?",
        "model.size = 100",
        "colour",
        "yolo99",
        "split.group_pattern",
        "train.learning_rate",
    ):
        assert expected in str(raised.value)


@pytest.mark.parametrize("pattern", [r"^(.*)_\d+", "[a-z]+", r"\d{4}: ", "{3}", "2027"])
def test_a_pattern_stays_text(pattern):
    assert parse_assignments([f"split.group_pattern={pattern}"]) == {"split.group_pattern": pattern.strip()}


def test_a_hand_written_file_keeps_its_comments_and_gains_the_defaults(tmp_path):
    path = tmp_path / "params.yaml"
    path.write_bytes("\ufefftrain:\r\n  learning_rate: 1e-3  # slower for eggs\r\n  steps: 50\r\n".encode())
    path.write_text(as_yaml(with_changes(read_document(path), {"train.epochs": 2})))
    settings = load(path)
    assert (settings.train.learning_rate, settings.train.epochs, settings.train.steps) == (0.001, 2, None)
    assert "# slower for eggs" in path.read_text()
    assert read_document(path).keys() == settings.model_dump().keys()


@pytest.mark.parametrize("text", ["train: [", "- a list", "train: 3"])
def test_a_broken_file_is_named(tmp_path, text):
    (tmp_path / "params.yaml").write_text(text)
    with pytest.raises(InputError, match=r"params\.yaml"):
        load(tmp_path / "params.yaml")


@pytest.mark.parametrize(("text", "seconds"), [("90s", 90), ("15m", 900), ("1h30m", 5400), ("1.5 Hours", 5400)])
def test_durations(text, seconds):
    assert parse_duration(text) == seconds


@pytest.mark.parametrize("text", ["", "15", "0m", "-3m", "soon", "5ms"])
def test_what_is_no_duration(text):
    with pytest.raises(InputError, match="--budget"):
        parse_duration(text)
