import os
import shutil
import zipfile

import pytest

from espalier.data.photo_store import PhotoStore
from espalier.data.sources import base
from espalier.data.sources.opening import open_source
from espalier_edge.errors import InputError
from helpers import boxes_of, read, write_files

FILES = {"images/é 1.jpg": 0, "labels/é 1.txt": "0 .5 .5 .2 .2", "classes.txt": "egg"}


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def test_a_zip_reads_as_its_folder_does(tmp_path):
    folder = write_files(tmp_path / "data", FILES | {"__MACOSX/images/._é 1.jpg": b"x"})
    archive = shutil.make_archive(tmp_path / "data", "zip", folder)
    assert read(archive).dataset.hash() == read(folder).dataset.hash()
    assert open_source(archive).digest() == open_source(str(folder)).digest()


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"../up.txt": "x"}, "points outside"),
        ({"/root.txt": "x"}, "points outside"),
        ({"a.txt": bytes(2**27)}, "unpacks to"),
    ],
)
def test_a_zip_that_reaches_out_or_swells_is_refused(tmp_path, members, message):
    with pytest.raises(InputError, match=message):
        read(zipped(tmp_path / "data.zip", members))
    assert [path.name for path in tmp_path.iterdir()] == ["data.zip"]


def test_a_torn_zip_is_named(tmp_path):
    os.truncate(zipped(tmp_path / "data.zip", {"a.txt": "x"}), 30)
    with pytest.raises(InputError, match=r"data\.zip cannot be read"):
        read(tmp_path / "data.zip")


@pytest.mark.parametrize(
    ("limit", "value", "message"), [("MAX_FILES", 2, "over 2 files"), ("MAX_FILE_BYTES", 99, "over 99 bytes")]
)
def test_limits(tmp_path, monkeypatch, limit, value, message):
    monkeypatch.setattr(base, limit, value)
    with pytest.raises(InputError, match=message):
        read(write_files(tmp_path, FILES))


def test_a_circle_of_links_ends(tmp_path):
    write_files(tmp_path, FILES)
    (tmp_path / "images" / "again").symlink_to(tmp_path)
    assert len(boxes_of(read(tmp_path))) == 1


@pytest.mark.parametrize("name", ["images/é 1.jpg", "labels/é 1.txt"])
def test_a_change_that_keeps_size_and_time_is_seen(tmp_path, name):
    path = write_files(tmp_path, FILES) / name
    before, status = open_source(str(tmp_path)).digest(), path.stat()
    path.write_bytes(path.read_bytes()[:-1] + b"3")
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert open_source(str(tmp_path)).digest() != before


def test_the_store_only_grows_and_notices_damage(tmp_path):
    reading = read(write_files(tmp_path / "data", {f"{n}.jpg": n for n in range(3)}), unlabelled="background")
    photos = [(photo, reading.read_photo(photo)) for photo in reading.places]
    PhotoStore(tmp_path / "store").add(photos[:2])
    (first,) = (tmp_path / "store").glob("*.zip")
    before = first.read_bytes()
    PhotoStore(tmp_path / "store").add(photos[1:])
    assert (first.read_bytes(), len(list((tmp_path / "store").glob("*.zip")))) == (before, 2)
    assert [PhotoStore(tmp_path / "store").read(photo) for photo, _ in photos] == [data for _, data in photos]

    first.write_bytes(before[:500] + b"!" + before[501:])
    with pytest.raises(InputError, match="is damaged"):
        PhotoStore(tmp_path / "store").read(photos[0][0])
