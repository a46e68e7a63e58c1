"""The manual's page of settings, from their types."""

import json
from collections.abc import Iterable
from typing import get_args

from pydantic.fields import FieldInfo

from espalier.compression.settings import Distillation, Pruning
from espalier.models.designs import Adl, Apple, Espalier, Gc, Mie, Plugin, Shrimp, Stock
from espalier.recipes import Recipe
from espalier.section import Section
from espalier.training.settings import Regimen
from espalier_pipelines.settings import fields

_SETTINGS_INTRODUCTION = """\
# Settings

A project's settings are in its `params.yaml`. `espalier run -S key=value` changes one there, and
`dvc exp run -S key=value` changes one for an experiment (`-S +key=value` if the file does not have it yet). All are
checked before any work, and every mistake is named at once. This page is generated from their types.
"""
_VARIANTS_INTRODUCTION = """
## Variants

The keys of `variants.NAME`, beside `base`. A base's own values replace these defaults. `schedule` takes `train`'s
{schedule}. A detector's `family` is `espalier`, a paper's recipe, `plugin`, or one of {stock}.
"""


def settings_page() -> str:
    def listed(names: Iterable[str]) -> str:
        return ", ".join(f"`{name}`" for name in names)

    stock = get_args(Stock.model_fields["family"].annotation)
    shared = {name: field for name, field in Stock.model_fields.items() if name != "family"}
    variant_keys = [
        *((f"detector.{name}", field) for name, field in shared.items()),
        *(
            (f"detector.{name}` of `{design.model_fields['family'].default}", field)
            for design in (Espalier, Adl, Shrimp, Apple, Gc, Mie, Plugin)
            for name, field in design.model_fields.items()
            if name not in Stock.model_fields
        ),
        *((name, field) for name, field in Recipe.model_fields.items() if name != "detector"),
        *fields(Distillation, "distil."),
        *fields(Pruning, "prune."),
    ]
    variants = _VARIANTS_INTRODUCTION.format(schedule=listed(Regimen.model_fields), stock=listed(stock))
    return _SETTINGS_INTRODUCTION + _table(fields()) + variants + _table(variant_keys)


def _table(keys: Iterable[tuple[str, FieldInfo]]) -> str:
    rows = ["\n| Setting | Default | Meaning |\n|---|---|---|\n"]
    for name, field in keys:
        default = "" if field.is_required() or isinstance(field.default, Section) else f"`{json.dumps(field.default)}`"
        rows.append(f"| `{name}` | {default} | {' '.join((field.description or '').split())} |\n")
    return "".join(rows)
