"""What a pod is given, where it works, and how it answers."""

import contextlib
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from espalier_edge.files import write_text
from espalier_pipelines.settings import Settings, validate

Arguments = dict[str, Any]


def encode(value: object) -> str:
    # kfp's local runner replaces "python3" in any argument, a path's included, with its interpreter.
    return json.dumps(value).replace("python3", r"python\u0033")


def settings_in(arguments: Arguments) -> Settings:
    sections = {name: json.loads(arguments[name]) for name in Settings.model_fields if name in arguments}
    return validate(sections, "the pipeline's parameters")


def give(arguments: Arguments, outputs: dict[str, str]) -> None:
    for name, value in outputs.items():
        write_text(Path(arguments[name]), value)


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        yield Path(folder)
