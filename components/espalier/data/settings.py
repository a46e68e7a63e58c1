"""Settings for reading, splitting and checking data."""

import re
from typing import Annotated, Literal, Self

from pydantic import Field, PositiveInt, field_validator, model_validator

from espalier.section import PlainName, Section, Share

Text = Annotated[str, Field(min_length=1)]


class DataSettings(Section):
    source: Text | Annotated[list[Text], Field(min_length=1)] = "data/raw"
    """The labelled photos: a folder, a zip or an `s3://` prefix, or a list of them. They are never written to."""
    classes: dict[str, Text | None] = Field(default={})
    """Old class name to new: renames, or merges where two get one name. `null` drops a class's boxes."""
    unlabelled: Literal["leave_out", "background"] = "leave_out"
    """What a photo with no label file is. An empty label file always means background."""

    @property
    def sources(self) -> list[str]:
        return [self.source] if isinstance(self.source, str) else self.source


class SplitSettings(Section):
    val: float = Field(default=0.15, gt=0, lt=1)
    """The share of photos that choose checkpoints, thresholds and the winner."""
    test: float = Field(default=0.15, gt=0, lt=1)
    """The share of photos that only the gate reads."""
    group_pattern: str | None = None
    """A regular expression, searched in each photo's path. Photos whose captures are equal stay together."""
    find_copies: bool = True
    """Group copies, flips, turns and overlapping tiles, by their pixels and names. Identical files always are."""
    supplied: Literal["mend", "ignore"] = "mend"
    """`mend` keeps the data's own split if it is whole and free of leaks, and else changes what it must."""
    ledger: PlainName = "main"
    """The record that keeps each photo in its split. A new name deals all photos afresh."""
    seed: int = Field(default=0, ge=0)
    """Seeds the dealing of new groups."""

    @field_validator("group_pattern")
    @classmethod
    def _compiles(cls, pattern: str | None) -> str | None:
        try:
            re.compile(pattern or "")
        except re.error as error:
            raise ValueError(f"it is not a regular expression ({error})") from error
        return pattern

    @model_validator(mode="after")
    def _leaves_training_photos(self) -> Self:
        if self.val + self.test > 0.9:
            raise ValueError("val and test together must leave at least a tenth for training")
        return self

    @property
    def shares(self) -> tuple[float, float, float]:
        return 1 - self.val - self.test, self.val, self.test


class CheckSettings(Section):
    max_lost: Share = 0.2
    """Stop if more than this share of the photos, or of the boxes, had to be left out."""
    min_class_boxes: PositiveInt = 3
    """Warn of a class with fewer boxes than this in train, val or test."""
    max_imbalance: float = Field(default=50, ge=1)
    """Warn of a class that is more than this many times rarer than the commonest."""
    max_tiny: Share = 0.2
    """Warn if more than this share of a class's boxes are under 6 px at the model's input."""
    min_sharpness: float = Field(default=0.1, ge=0)
    """Warn of a photo whose strongest edge, as a share of its range of greys at 256 px, is weaker."""
    min_brightness: Share = 0.04
    """Warn of a photo whose mean grey, from 0 to 1, is lower."""
    max_brightness: Share = 0.94
    """Warn of a photo whose mean grey is higher."""
    max_drift: Share = 0.4
    """Warn if new photos are further than this, from 0 to 1, from the previous data version."""
    strict: bool = False
    """Stop the run for these warnings too."""
