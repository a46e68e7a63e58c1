"""Settings for reading, splitting and checking data."""

import re
from typing import Literal, Self

from pydantic import Field, PositiveInt, field_validator, model_validator

from espalier.section import PlainName, Section, Share


class DataSettings(Section):
    source: str = Field(default="data/raw", min_length=1)
    """The labelled photos: a folder, absolute or relative to the project. It is never written to."""
    unlabelled: Literal["leave_out", "background"] = "leave_out"
    """What a photo with no label file is. An empty label file always means background."""

    @property
    def sources(self) -> list[str]:
        return [self.source]


class SplitSettings(Section):
    val: float = Field(default=0.15, gt=0, lt=1)
    """The share of photos that choose checkpoints, thresholds and the winner."""
    test: float = Field(default=0.15, gt=0, lt=1)
    """The share of photos that only the gate reads."""
    group_pattern: str | None = None
    """A regular expression, searched in each photo's path. Photos whose captures are equal stay together."""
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
    max_lost: Share = 0.1
    """Stop if more than this share of the photos, or of the boxes, had to be left out."""
    min_photos: PositiveInt = 10
    """Stop with fewer usable photos than this."""
