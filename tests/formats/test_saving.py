import os
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from debugger.formats.saving import check_writable, write_atomically
from debugger.model.basics.errors import InputError

NOBODY = 65534
needs_users = pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() != 0, reason="only root can make files for another user"
)


@pytest.fixture
def shared():
    """Root's file, in a folder that is open to everyone."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o777)
        path = Path(name, "mode.match.json")
        path.write_bytes(b"old")
        yield path


@contextmanager
def as_nobody():
    os.setresuid(NOBODY, NOBODY, 0)
    try:
        yield
    finally:
        os.setresuid(0, 0, 0)


@needs_users
def test_another_users_file_is_not_replaced(shared):
    shared.chmod(0o644)
    with as_nobody(), pytest.raises(InputError, match="you may not change this file"):
        write_atomically(shared, b"new")
    assert shared.read_bytes() == b"old"


@needs_users
def test_a_file_that_only_others_may_write_is_saved_by_one_of_them(shared):
    shared.chmod(0o466)
    with as_nobody():
        write_atomically(shared, b"new")
    assert shared.read_bytes() == b"new"


@needs_users
def test_a_closed_folder_is_refused_before_the_work(shared):
    shared.chmod(0o666)
    shared.parent.chmod(0o755)
    with as_nobody(), pytest.raises(InputError, match="you may not write in its folder"):
        check_writable(shared)


@needs_users
def test_a_file_keeps_its_owner_group_and_mode(shared):
    os.chown(shared, NOBODY, NOBODY)
    shared.chmod(0o640)
    write_atomically(shared, b"new")
    status = shared.stat()
    assert (status.st_uid, status.st_gid, status.st_mode & 0o777) == (NOBODY, NOBODY, 0o640)


def test_saving_clears_what_a_killed_save_left_and_nothing_else(tmp_path):
    left = tmp_path / ".matchscope-0123abcd.tmp"
    being_written = tmp_path / ".matchscope-4567abcd.tmp"
    foreign = tmp_path / ".0123abcd.tmp"
    for path in (left, being_written, foreign):
        path.touch()
    for path in (left, foreign):
        os.utime(path, (1e9, 1e9))
    write_atomically(tmp_path / "saved", b"new")
    assert set(tmp_path.iterdir()) == {being_written, foreign, tmp_path / "saved"}
