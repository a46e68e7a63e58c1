"""The base of every group of settings."""

import re
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

Share = Annotated[float, Field(ge=0, le=1)]
# Safe in a path, a shell command and a Kubernetes name.
PlainName = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]{0,39}$")]


def _without_password(url: str) -> str:
    if re.match(r"https?://[^/]*@|\w+://[^/]*:[^/]*@|.*\?", url):
        raise ValueError("settings are stored and shown, so give the password in the environment")
    return url


PublicUrl = Annotated[str, Field(min_length=1), AfterValidator(_without_password)]


class Section(BaseModel):
    """Refuses unknown keys. A field's docstring is its entry in the manual."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        coerce_numbers_to_str=True,
    )
