"""A hash of the code that a module can reach, so that an upgrade redoes what it changed and no more."""

import ast
import hashlib
from functools import cache
from pathlib import Path

import espalier
import espalier_edge
import espalier_fleet

_ROOTS = {package.__name__: Path(package.__path__[0]).parent for package in (espalier, espalier_fleet, espalier_edge)}


def fingerprint(module: str) -> str:
    digest = hashlib.sha256()
    for name in sorted(reachable_from(module)):
        digest.update(name.encode() + hashlib.sha256(_source_of(name) or b"").digest())
    return digest.hexdigest()


def reachable_from(module: str) -> set[str]:
    """The module and every one of ours that it imports, however indirectly. Nothing is executed."""
    found, waiting = {module}, [module]
    while waiting:
        new = _imports_of(waiting.pop()) - found
        found |= new
        waiting += new
    return found


@cache
def _imports_of(module: str) -> frozenset[str]:
    names = []
    for node in ast.walk(ast.parse(_source_of(module) or b"")):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return frozenset(name for name in names if _source_of(name) is not None)


@cache
def _source_of(module: str) -> bytes | None:
    root = _ROOTS.get(module.partition(".")[0])
    path = root and root / f"{module.replace('.', '/')}.py"
    return path.read_bytes() if path and path.is_file() else None
