import hashlib
from pathlib import Path

import pytest

from espalier_edge.errors import InputError
from espalier_edge.files import digest_of_json, read_versioned


def test_digest_of_json_ignores_the_order_of_keys_but_not_of_lists() -> None:
    expected = hashlib.sha256(b'{"a": [1, 2], "b": {"c": null, "d": "x"}}').hexdigest()
    assert digest_of_json({"b": {"d": "x", "c": None}, "a": [1, 2]}) == expected
    assert digest_of_json({"b": {"d": "x", "c": None}, "a": [2, 1]}) != expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        ("", "line 1 column 1"),
        ("[]", "no format number"),
        ('{"format": "1"}', "no format number"),
        ('{"format": 2}', "Upgrade"),
    ],
)
def test_a_stored_file_that_cannot_be_used_says_why(tmp_path: Path, content: str | None, cause: str) -> None:
    if content is not None:
        (tmp_path / "a.json").write_text(content)
    with pytest.raises(InputError, match=cause):
        read_versioned(tmp_path / "a.json", 1)
