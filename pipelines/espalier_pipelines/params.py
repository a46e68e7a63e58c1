"""Reads `params.yaml` and the command line's `-S`, and writes changes back without losing comments."""

import copy
import io
from collections.abc import Iterable, Mapping, MutableMapping
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from espalier_edge.errors import InputError
from espalier_pipelines.settings import Settings, fields, validate

# DVC makes a column of every key in the file, so it starts with only those that experiments most often vary.
_ALWAYS_WRITTEN = {
    "data": {"source"},
    "model": {"size"},
    "train": {"steps", "epochs", "batch", "learning_rate"},
}

Document = MutableMapping[str, Any]


def read_document(path: Path) -> Document:
    """The file with its comments, so that it can be written back; empty if there is none."""
    try:
        document = YAML().load(path.read_bytes()) if path.exists() else None
    except (YAMLError, RecursionError) as error:
        raise InputError(f"{path} is not valid YAML. Correct it.\n{error}") from error
    if not isinstance(document, dict | None):
        raise InputError(f"{path} must hold `key: value` pairs. Correct it, or delete it to get the defaults.")
    return document or {}


def as_yaml(document: Mapping[str, Any]) -> str:
    yaml, text = YAML(), io.StringIO()
    yaml.width = 4096
    yaml.representer.add_representer(
        type(None), lambda dumper, _: dumper.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    yaml.dump(document, text)
    return text.getvalue()


def parse_assignments(assignments: Iterable[str]) -> dict[str, Any]:
    """`key=value` pairs from the command line. A value is YAML, except where only text would do."""
    textual = {name for name, field in fields() if field.annotation in (str, str | None)}
    changes = {}
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not (key and equals):
            raise InputError(f"-S {assignment} has no key or no value. Write it as in -S train.batch=32.")
        try:
            value = YAML(typ="safe").load(text)
        except YAMLError:
            value = text
        changes[key] = text if key in textual and not isinstance(value, str | None) else value
    return changes


def with_changes(document: Document, changes: Mapping[str, Any]) -> Document:
    """The document with these dotted keys set, and with every section that it lacks, which DVC needs."""
    result = copy.deepcopy(document)
    # A run has one length, so naming it one way withdraws the other.
    lengths = {"train.steps": None, "train.epochs": None}
    withdrawn: dict[str, Any] = lengths | {"budget": {}} if any(changes.get(key) for key in lengths) else {}
    for key, value in {**withdrawn, **changes}.items():
        *sections, name = key.split(
            ".", -1 if key.startswith(("variants.", "cluster.pods.")) else 2
        )  # a class's name may hold dots
        place = result
        for section in sections:
            if not isinstance(place.get(section), dict):
                place[section] = {}
            place = place[section]
        place[name] = value
    ordered = result if document else {}
    _fill(ordered, result, _skeleton())
    return ordered


def document_of(settings: Settings) -> Document:
    sections = settings.model_dump(mode="json", exclude_defaults=True)
    return with_changes({}, sections | {"variants": settings.model_dump(mode="json")["variants"]})


def _skeleton() -> dict[str, Any]:
    return {
        name: {key: value[key] for key in value if key in _ALWAYS_WRITTEN.get(name, ())}
        if isinstance(value, dict)
        else value
        for name, value in Settings().model_dump(mode="json").items()
    }


def _fill(target: Document, given: Mapping[str, Any], defaults: Mapping[str, Any]) -> None:
    for key in {**defaults, **given}:
        value, default = given.get(key, defaults.get(key)), defaults.get(key)
        if isinstance(value, dict) and isinstance(default, dict):
            _fill(target.setdefault(key, {}), value, default)
        elif key not in target:
            target[key] = value


def load(path: Path, changes: Mapping[str, Any] | None = None) -> Settings:
    return validate(with_changes(read_document(path), changes or {}), _origin_of(path, changes or {}))


def from_changes(changes: Mapping[str, Any]) -> Settings:
    """The defaults with these changes, for commands that need no project."""
    return validate(with_changes({}, changes), "the command line")


def _origin_of(path: Path, changes: Mapping[str, Any]) -> str:
    return " or ".join([str(path)] * path.exists() + ["the command line"] * bool(changes))
