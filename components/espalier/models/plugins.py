"""Detectors of the user's own. Only what is installed can be named, so no stored file can bring code to run."""

from importlib.metadata import EntryPoint, entry_points
from importlib.util import find_spec
from pathlib import Path

from espalier_edge.errors import InputError
from espalier_edge.files import sha256_of

_GROUP = "espalier.detectors"


def plugin_named(name: str) -> EntryPoint:
    installed = entry_points(group=_GROUP)
    if name not in installed.names:
        raise InputError(f"No installed package has the detector {name} among its `{_GROUP}` entry points. Install it.")
    return installed[name]


def plugin_digest(name: str) -> str:
    """Changes with its module's text and its package's version."""
    plugin = plugin_named(name)
    module = find_spec(plugin.module)
    if not (module and module.origin and plugin.dist):
        raise InputError(f"The detector {name} is in {plugin.module}, which cannot be found. Reinstall its package.")
    return f"{plugin.dist.version} {sha256_of(Path(module.origin))}"
