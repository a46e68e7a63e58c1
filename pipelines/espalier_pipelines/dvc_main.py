"""DVC's command line, with a quicker way to rewrite `dvc.lock`.

DVC parses and renders that whole file after every stage, which takes longer than most stages do.
"""

import io
import sys
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dvc import dvcfile
from dvc.cli import main
from ruamel.yaml import YAML
from ruamel.yaml.representer import SafeRepresenter

from espalier_edge.files import write_text

_STAGES = "stages:\n"


class _Plain(SafeRepresenter):
    """In the order given, and whatever subclass holds the values."""

    def ignore_aliases(self, _data: object) -> bool:
        return True


_Plain.add_multi_representer(dict, lambda writer, data: writer.represent_dict(data))
_Plain.add_multi_representer(list, lambda writer, data: writer.represent_list(data))
_Plain.yaml_representers = {kind: how for kind, how in _Plain.yaml_representers.items() if kind is not OrderedDict}


class LockWriter:
    """Parses the file again only if another has written it, and renders only the stages that have changed."""

    def __init__(self) -> None:
        self._yaml = YAML(typ="safe")
        self._yaml.Representer, self._yaml.default_flow_style = _Plain, False
        self._yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
        self._documents: dict[str, dict[str, Any]] = {}
        self._texts: dict[str, str] = {}

    @contextmanager
    def modify(self, path: str, fs: object = None) -> Iterator[dict[str, Any]]:
        file = Path(path)
        text = file.read_text(encoding="utf-8") if file.exists() else ""
        document = self._documents.pop(text, None) or self._yaml.load(text) or {}
        yield document
        stages = (self._text_of({"stages": {name: entry}}) for name, entry in document["stages"].items())
        text = self._text_of({key: value for key, value in document.items() if key != "stages"})
        text += _STAGES + "".join(stage.removeprefix(_STAGES) for stage in stages)
        write_text(file, text)
        self._documents = {text: document}

    def _text_of(self, part: dict[str, Any]) -> str:
        if (key := repr(part)) not in self._texts:
            self._yaml.dump(part, text := io.StringIO())
            self._texts[key] = text.getvalue()
        return self._texts[key]


if __name__ == "__main__":
    if sys.argv[1] == "repro":  # it writes no other file this way, and the lock has no comments
        dvcfile.modify_yaml = LockWriter().modify
    sys.exit(main(sys.argv[1:]))
