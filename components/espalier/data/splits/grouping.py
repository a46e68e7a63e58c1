"""Decides which photos belong together: by their bytes, their pixels, their names and the user's key."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import DisjointSet

from espalier.data.copies.names import family_keys, roboflow_keys
from espalier.data.copies.search import Match, find_matches
from espalier.data.dataset import CORNERS, Dataset, Indices
from espalier.data.settings import SplitSettings
from espalier.data.splits.links import Links, pattern_keys
from espalier.data.survey import Survey
from espalier_edge.errors import InputError
from espalier_edge.views import Floats

_COPY_CORRELATION = 0.9


@dataclass(frozen=True)
class Grouping:
    """`photos` is the data's, then those that only the ledger remembers: a new copy of one must follow it.

    The rest is about its rows. `overlapping` and `similar` pairs were left unlinked, to keep groups from
    swallowing the data set.
    """

    photos: pd.DataFrame
    links: Links
    copies: Indices
    overlapping: Indices
    similar: Indices


def group(dataset: Dataset, ledger: pd.DataFrame, read: Callable[[str], bytes], settings: SplitSettings) -> Grouping:
    gone = ledger[~ledger["photo"].isin(dataset.images["photo"])]
    photos = pd.concat([dataset.images[["photo", "file"]], gone[["photo", "file"]]], ignore_index=True)
    photos["recorded"] = photos["photo"].map(ledger.set_index("photo")["split"])
    files, count = photos["file"].tolist(), len(photos)

    links = Links(count)
    links.add_keys(photos["photo"])
    if settings.group_pattern:
        keys = pattern_keys(files, settings.group_pattern)
        if not any(keys):
            raise InputError(
                f"split.group_pattern, {settings.group_pattern}, matches no photo; one is {files[0]}. Correct it."
            )
        links.add_keys(keys)
    matches = _matches(dataset, photos["photo"], read) if settings.find_copies else []
    if settings.find_copies:
        links.add_keys(roboflow_keys(files))
        certain = [(first, second) for first, second, likeness in matches if likeness.certain]
        links.add_keys(family_keys(files, certain, largest=int(0.4 * count)))

    linked, unlinked = _within_limits(matches, links.groups(), photos["recorded"])
    links.add_pairs(_pairs(linked))
    firsts = photos.index.to_series().groupby(photos["photo"]).transform("first").to_numpy()
    identical = np.stack([firsts, np.arange(count)], axis=1)[firsts != np.arange(count)]
    return Grouping(
        photos,
        links,
        copies=np.vstack([_pairs([match for match in matches if _is_copy(match)]), identical]),
        overlapping=_pairs([match for match in unlinked if match.likeness.certain]),
        similar=_pairs([match for match in unlinked if not match.likeness.certain]),
    )


def _matches(dataset: Dataset, photos: pd.Series, read: Callable[[str], bytes]) -> list[Match]:
    """Photos are searched in the order of their hashes, so that their names change nothing."""
    distinct = photos.drop_duplicates().sort_values()
    rows, hashes = distinct.index.tolist(), distinct.tolist()
    sizes = dataset.images[["width", "height"] * 2].to_numpy(np.float32)[dataset.boxes["image"]]
    relative = dataset.boxes[CORNERS].to_numpy(np.float32) / sizes
    starts = np.searchsorted(dataset.boxes["image"], np.arange(len(photos) + 1))

    def boxes_of(position: int) -> Floats:
        return np.asarray(relative[starts[rows[position]] : starts[rows[position] + 1]])

    with Survey() as survey:
        survey.add(hashes, lambda position: read(hashes[position]))
        found = find_matches(len(hashes), lambda position: survey.signature(hashes[position]), boxes_of)
    return [Match(rows[first], rows[second], likeness) for first, second, likeness in found]


def _within_limits(matches: list[Match], groups: Indices, recorded: pd.Series) -> tuple[list[Match], list[Match]]:
    """The matches that become links, the surest first, and those that would have made a group too large.

    Frames of a belt each overlap the next, and a fixed rig's all look alike; linked without limit they would be
    one group. Mere likeness also never joins photos that the ledger has in different splits. Copies have no limit.
    """
    count = len(groups)
    limits = {True: max(30, 0.15 * count), False: max(3, min(12, count / 7), 0.05 * count)}
    sizes = np.bincount(groups).tolist()
    sides = recorded.groupby(groups).first().dropna().to_dict()
    joined = DisjointSet(range(len(sizes)))
    linked, unlinked = [], []
    for match in sorted(matches, key=lambda m: (not _is_copy(m), not m.likeness.certain, -m.likeness.correlation)):
        first, second = joined[groups[match.first]], joined[groups[match.second]]
        if first != second:
            size, held = sizes[first] + sizes[second], {sides[root] for root in (first, second) if root in sides}
            too_large = size > limits[match.likeness.certain] and not _is_copy(match)
            if too_large or (len(held) > 1 and not match.likeness.certain):
                unlinked.append(match)
                continue
            joined.merge(first, second)
            sizes[joined[first]] = size
            if held:
                sides[joined[first]] = min(held)
        linked.append(match)
    return linked, unlinked


def _is_copy(match: Match) -> bool:
    likeness = match.likeness
    return likeness.certain and likeness.whole_frame and likeness.correlation >= _COPY_CORRELATION


def _pairs(matches: list[Match]) -> Indices:
    return np.array([(match.first, match.second) for match in matches], np.intp).reshape(-1, 2)
