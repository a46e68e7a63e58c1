"""Settings for choosing among the candidates, and for the gate."""

from pydantic import Field

from espalier.section import Section, Share


class SelectSettings(Section):
    margin: Share = 0.01
    """The winner is the fastest candidate whose mAP50-95 on val is within this of the best."""


class GateSettings(Section):
    min_map50: float = Field(default=0.25, gt=0, le=1)
    """No model becomes champion with a lower mAP50 on test."""
    margin: Share = 0.01
    """Differences in mAP50-95 up to this count as a tie."""
    min_speedup: float = Field(default=0.1, gt=0, lt=1)
    """A tie is won by a challenger whose latency is lower by at least this share."""
