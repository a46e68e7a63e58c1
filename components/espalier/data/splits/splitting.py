"""Splits a data set by group. No leak comes first, then stability, then the supplied split, then balance."""

import hashlib
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from espalier.data.dataset import SPLITS, Dataset, Indices
from espalier.data.findings import Finding
from espalier.data.ledger import COLUMNS
from espalier.data.settings import SplitSettings
from espalier.data.splits.dealing import FREE, deal
from espalier.data.splits.grouping import Grouping
from espalier.data.splits.links import Links

# Beyond the three splits: photos that are in none. Only retirement is for good.
RETIRED, ASIDE = len(SPLITS), len(SPLITS) + 1
_NAMES = pd.Index([*SPLITS, "retired", "aside"])
_TOLERATED_MISS = 0.1


@dataclass(frozen=True)
class Split:
    dataset: Dataset
    ledger: pd.DataFrame
    findings: list[Finding]


def split(dataset: Dataset, grouping: Grouping, settings: SplitSettings) -> Split:
    photos, count = grouping.photos.copy(), len(dataset.images)
    recorded = _NAMES.get_indexer(photos["recorded"])
    splits, groups = _follow_ledger(recorded, grouping.links)
    photos["group"] = _group_names(photos["photo"], groups)

    images = dataset.images.assign(group=photos["group"][:count], copy_of=_originals(grouping, count))
    findings = _audit(images) if settings.supplied == "mend" else []
    whole = set(images["supplied_split"]) == set(SPLITS) and not findings
    splits[:count] = _deal_new(replace(dataset, images=images), splits[:count], settings, keep_supplied=whole)
    # Where a chain of overlapping frames was cut, the frame on the held-out side must go, with its copies.
    copies = Links(len(photos))
    copies.add_pairs(grouping.copies)
    originals = copies.groups()
    at_cuts = np.isin(originals, originals[_held_out_ends(grouping.overlapping, splits)]) & (splits < RETIRED)
    splits[at_cuts] = np.where(recorded[at_cuts] == FREE, ASIDE, RETIRED)

    photos["split"] = _NAMES[splits]
    images["split"] = photos["split"][:count]
    findings += _withheld(images)
    findings += _missed_shares(images, settings, held=int((recorded[:count] != FREE).sum()), supplied=whole)
    if similar := len(_held_out_ends(grouping.similar, splits)):
        message = (
            f"At least {similar:,} held-out photos look much like ones in another split, as a fixed rig's frames do, "
            "so scores may flatter. Set split.group_pattern to keep each lot, day or video together."
        )
        findings.append(Finding("warning", "similar_frames", "", message))
    ledger = photos.loc[splits != ASIDE, COLUMNS].sort_values(COLUMNS).drop_duplicates("photo")
    return Split(replace(dataset, images=images), ledger, findings)


def _originals(grouping: Grouping, count: int) -> list[str]:
    """For each of the data's photos, the file that it is a copy of, if any."""
    files, originals = grouping.photos["file"].tolist(), [""] * count
    for original, copy in np.sort(grouping.copies, axis=1).tolist():
        if copy < count:
            originals[copy] = files[original]
    return originals


def _held_out_ends(pairs: Indices, splits: Indices) -> Indices:
    """Of each pair that spans two splits, the photo in the later one."""
    sides = splits[pairs]
    spanning = (sides[:, 0] != sides[:, 1]) & (sides.max(axis=1) < RETIRED)
    return np.unique(pairs[spanning, sides[spanning].argmax(axis=1)])


def _follow_ledger(recorded: Indices, links: Links) -> tuple[Indices, Indices]:
    """Each photo's split as far as the ledger decides it, and its group."""
    old = recorded != FREE
    # Of old photos that prove to be linked, those in the split that was leaned on most stay in use.
    leading = pd.Series(np.where(old, recorded, ASIDE)).groupby(links.groups(old)).transform("min").to_numpy()
    splits = np.where(old & (recorded != leading), RETIRED, recorded)

    # A retired photo stands for the split of the photo that it copies.
    claims = pd.Series(np.where(old, leading, np.nan)).groupby(links.groups())
    lowest, highest = claims.transform("min").to_numpy(), claims.transform("max").to_numpy()
    joins = ~old & ~np.isnan(lowest)
    splits[joins] = np.where((lowest == highest) & (lowest != RETIRED), lowest, ASIDE)[joins]
    return splits, links.groups(splits != ASIDE)


def _group_names(photos: pd.Series, groups: Indices) -> pd.Series:
    first = photos.sort_values().groupby(pd.Series(groups)).first()
    return first.str[:16].iloc[first.index.get_indexer(groups)].reset_index(drop=True)


def _deal_new(dataset: Dataset, splits: Indices, settings: SplitSettings, *, keep_supplied: bool) -> Indices:
    in_use = splits < RETIRED
    dataset = dataset.where(in_use)
    images = dataset.images
    shuffled = [hashlib.sha256(f"{settings.seed} {name}".encode()).hexdigest() for name in images["group"]]
    names, group = np.unique(shuffled, return_inverse=True)

    contents = np.zeros((len(names), 1 + len(dataset.classes)))
    contents[:, 0] = np.bincount(group)
    np.add.at(contents, (group[dataset.boxes["image"]], 1 + dataset.class_ids()), 1)
    fixed = np.full(len(names), FREE)
    fixed[group] = splits[in_use]
    wished = np.full(len(names), FREE)
    if settings.supplied == "mend":
        supplied = pd.Series(pd.Index(SPLITS).get_indexer(images["supplied_split"])).groupby(group)
        wished = np.where(supplied.min() == supplied.max(), supplied.min(), FREE)
        if keep_supplied:
            fixed = np.where(fixed == FREE, wished, fixed)

    dealt = splits.copy()
    dealt[in_use] = deal(contents, fixed, wished, settings.shares)[group]
    return dealt


def _audit(images: pd.DataFrame) -> list[Finding]:
    """A finding for each held-out photo of the supplied split that is linked to one in an earlier split."""
    supplied = images.assign(part=images["supplied_split"].str.split("+")).explode("part")
    supplied["rank"] = pd.Index(SPLITS).get_indexer(supplied["part"])
    supplied = supplied[supplied["rank"] != FREE].sort_values("rank", kind="stable")
    first = supplied.groupby("group")[["file", "part", "rank"]].transform("first")
    leaks = supplied["rank"].to_numpy() > first["rank"].to_numpy()
    return [
        Finding(
            "warning",
            "leak",
            file,
            f"The supplied split leaks: this {part} photo belongs with {twin} in {twin_part}. "
            "They are now on one side.",
        )
        for file, part, twin, twin_part in zip(
            supplied["file"][leaks],
            supplied["part"][leaks],
            first["file"][leaks],
            first["part"][leaks],
            strict=True,
        )
    ]


def _withheld(images: pd.DataFrame) -> list[Finding]:
    reasons = {
        "retired": "It was held out, but proves to belong with a photo in an earlier split. It is no longer used.",
        "aside": "It is linked to photos in two different splits, and was set aside so that neither leaks.",
    }
    withheld = images.loc[images["split"].isin(reasons), ["file", "split"]]
    return [Finding("warning", kind, file, reasons[kind]) for file, kind in withheld.itertuples(index=False)]


def _missed_shares(images: pd.DataFrame, settings: SplitSettings, held: int, supplied: bool) -> list[Finding]:
    actual = images["split"].value_counts().reindex(SPLITS, fill_value=0) / len(images)
    if (actual - list(settings.shares)).abs().max() <= _TOLERATED_MISS:
        return []
    sizes = images["group"].value_counts()
    if supplied and settings.supplied == "mend":
        cause = "the supplied split has no leak, and was kept. Set split.supplied=ignore to deal a new one"
    elif sizes.iloc[0] / len(images) > _TOLERATED_MISS or not held:
        cause = (
            f"linked photos stay together, and the largest of the {len(sizes):,} groups holds "
            f"{sizes.iloc[0] / len(images):.0%} of them. Add photos of other scenes"
        )
    else:
        cause = f"the ledger keeps {held:,} photos where they were. Give split.ledger a new name to deal again"
    got, asked = ("/".join(f"{share * 100:.0f}" for share in shares) for shares in (actual, settings.shares))
    return [Finding("warning", "shares_missed", "", f"Train/val/test is {got}, not {asked}: {cause}.")]
