"""DVC's command line, with a quicker way to rewrite `dvc.lock`.

DVC rewrites that file after every stage with a parser that keeps comments, which takes longer than most stages do.
"""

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

from espalier_edge.files import atomically


class _Plain(SafeRepresenter):
    """In the order given, and whatever subclass holds the values."""

    def ignore_aliases(self, _data: object) -> bool:
        return True


_Plain.add_multi_representer(dict, lambda writer, data: writer.represent_dict(data))
_Plain.add_multi_representer(list, lambda writer, data: writer.represent_list(data))
_Plain.yaml_representers = {kind: how for kind, how in _Plain.yaml_representers.items() if kind is not OrderedDict}


@contextmanager
def _modify_yaml(path: str, fs: object = None) -> Iterator[dict[str, Any]]:
    yaml, file = YAML(typ="safe"), Path(path)
    yaml.Representer, yaml.default_flow_style = _Plain, False
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    document = (yaml.load(file.read_bytes()) if file.exists() else None) or {}
    yield document
    with atomically(file) as partial:
        yaml.dump(document, partial)


if __name__ == "__main__":
    if sys.argv[1] == "repro":  # it writes no other file this way, and the lock has no comments
        dvcfile.modify_yaml = _modify_yaml
    sys.exit(main(sys.argv[1:]))
