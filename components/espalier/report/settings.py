"""What the report shows."""

from espalier.section import Section


class ReportSettings(Section):
    heatmaps: bool = True
    """Show where the winner and the baseline look. This takes most of the report's time."""
