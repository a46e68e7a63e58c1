"""Parses label files, turning each parser's complaint into one that says what to do."""

import json
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from espalier.data.readers.sheet import LabelFileError

_LINE = " line"  # no attribute in a file can have this name


def parse_text(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise LabelFileError("it is not UTF-8 text. Save it as UTF-8, or export it again.") from error


def parse_list(data: bytes) -> list[str]:
    """An entry for each line, less the quotes and separators that spreadsheets and "Copy as path" put round it."""
    entries = (line.strip().rstrip(",;").rstrip() for line in parse_text(data).splitlines())
    return [entry[1:-1].strip() if entry[:1] + entry[-1:] in ('""', "''") else entry for entry in entries]


def parse_json(data: bytes) -> Any:
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        raise LabelFileError(f"it is not valid JSON ({error}). Export it again, or remove it.") from error


def parse_yaml(data: bytes) -> Any:
    """Every scalar stays text, so a class called `no` or `01` keeps its name."""
    try:
        return YAML(typ="base").load(data)
    except (YAMLError, RecursionError) as error:
        reason = " ".join(str(error).split())
        raise LabelFileError(f"it is not valid YAML ({reason}). Correct it, or remove it.") from error


def parse_xml(data: bytes) -> Element:
    builder = TreeBuilder()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = lambda tag, attributes: builder.start(
        tag, attributes | {_LINE: str(parser.CurrentLineNumber)}
    )
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = _refuse_entity
    try:
        parser.Parse(data, True)
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise LabelFileError(f"it is not valid XML ({error}). Export it again, or remove it.") from error
    return builder.close()


def line_of(element: Element) -> int:
    return int(element.attrib[_LINE])


def _refuse_entity(*_declaration: object) -> None:
    raise ValueError("it declares an entity, which no labelling tool does")
