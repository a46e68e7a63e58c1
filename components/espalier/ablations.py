"""The rows of each paper's ablation table, as changes to its recipe."""

import itertools
from collections.abc import Mapping
from typing import Any

Rows = dict[str, dict[str, Any]]

_UNCOMPRESSED = {"distil": None, "prune": None, "redistil": None}


def _rows(detectors: Rows) -> Rows:
    return {name: {"detector": switches, **_UNCOMPRESSED} for name, switches in detectors.items()}


def _every_mix(off: Rows) -> Rows:
    """From the switches that turn each part off."""
    mixes = (mix for count in range(len(off) + 1) for mix in itertools.combinations(off, count))
    return {
        "-".join(mix) or "plain": {key: value for part in off if part not in mix for key, value in off[part].items()}
        for mix in mixes
    }


_PLAIN_SHRIMP = {"repghost": False, "attention": [], "box_loss": "ciou"}
_SHRIMP_PARTS: Rows = {
    "plain": {},
    "repghost": {"repghost": True},
    "simam": {"attention": ["global"]},
    "simam-local": {"attention": ["global", "local"]},
    "ensimam": {"attention": ["global", "local", "edge"]},
    **{loss: {"box_loss": loss} for loss in ("wiou", "enwiou-aspect", "enwiou-direction", "enwiou")},
}
_PLAIN_MIE = {"eis": False, "add_cglu": False, "dec": False}

# A last row with no changes is the whole recipe, and so adds a row for each of its steps.
ABLATIONS: Mapping[str, Rows] = {
    "adl": _rows(_every_mix({"adown": {"adown": False}, "dsis": {"dsis_layers": []}, "lmsisd": {"head": "stock"}})),
    "shrimp": _rows({name: _PLAIN_SHRIMP | part for name, part in _SHRIMP_PARTS.items()}) | {"all": {}},
    "apple": _rows(
        {
            "plain": {"pyramid": "stock", "lmca": False, "ldconv": False},
            "lfpn": {"lmca": False, "ldconv": False},
            "lfpn-lmca": {"ldconv": False},
        }
    )
    | {"all": {}},
    "gc": _rows(_every_mix({"two-levels": {"two_levels": False}, "ghost": {"ghost": False}, "cib": {"cib": False}})),
    "mie": _rows({"plain": _PLAIN_MIE} | {part.replace("_", "-"): _PLAIN_MIE | {part: True} for part in _PLAIN_MIE})
    | {"all": {}},
}
