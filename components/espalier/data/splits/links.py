"""Links between photos that must share a split, and the groups that they make."""

import re
from collections.abc import Hashable, Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from espalier.data.dataset import Indices


class Links:
    """Pairs of photos, and keys that any number of photos may share."""

    def __init__(self, photos: int) -> None:
        self._photos = photos
        self._nodes = photos
        self._edges = [np.empty((0, 2), np.intp)]

    def add_pairs(self, pairs: Indices) -> None:
        self._edges.append(pairs)

    def add_keys(self, keys: Iterable[Hashable | None]) -> None:
        """Each key is a node of its own, so its photos stay linked whichever of them is absent."""
        codes, distinct = pd.factorize(pd.Series(list(keys), dtype=object))
        (keyed,) = np.nonzero(codes >= 0)
        self.add_pairs(np.stack([keyed, self._nodes + codes[keyed]], axis=1))
        self._nodes += len(distinct)

    def groups(self, among: NDArray[np.bool_] | None = None) -> Indices:
        """Each photo's group number. Photos that are not `among` those asked about link nothing."""
        edges = np.concatenate(self._edges)
        if among is not None:
            present = np.concatenate([among, np.ones(self._nodes - self._photos, bool)])
            edges = edges[present[edges].all(axis=1)]
        graph = coo_array((np.ones(len(edges), bool), edges.T), shape=(self._nodes, self._nodes))
        return np.asarray(connected_components(graph, directed=False)[1][: self._photos], np.intp)


def pattern_keys(files: Iterable[str], pattern: str) -> list[Hashable | None]:
    """What the pattern captures in each file's name, or failing that in its whole path."""
    search = re.compile(pattern).search
    matches = (search(file.rpartition("/")[2]) or search(file) for file in files)
    return [match and (match.groups() or match[0]) for match in matches]
