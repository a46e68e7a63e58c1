"""Decides which photos belong together."""

import pandas as pd

from espalier.data.links import Links, pattern_keys
from espalier.data.settings import SplitSettings
from espalier_edge.errors import InputError


def link_photos(known: pd.DataFrame, settings: SplitSettings) -> Links:
    """Link rows of `photo` and `file`."""
    links = Links(len(known))
    links.add_keys(known["photo"])
    if settings.group_pattern:
        keys = pattern_keys(known["file"], settings.group_pattern)
        if not any(keys):
            raise InputError(
                f"split.group_pattern, {settings.group_pattern}, matches no photo; one is "
                f"{known['file'].iloc[0]}. Correct the pattern."
            )
        links.add_keys(keys)
    return links
