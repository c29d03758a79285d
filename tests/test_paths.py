import os

import pytest

from wslab import WslabError
from wslab._base.paths import atomic_write, atomic_writes

posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX links and permissions")


def test_files_that_belong_together_are_replaced_all_or_none(tmp_path):
    paths = [tmp_path / "numbers", tmp_path / "labels"]
    for path in paths:
        path.write_text("old")
    with pytest.raises(WslabError, match="No space"), atomic_writes(*paths) as drafts:
        drafts[0].write_text("new")
        raise OSError(28, "No space left on device")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old", "old"]


@posix
def test_a_link_and_the_permissions_are_kept(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link.txt"
    real.write_text("old")
    real.chmod(0o640)
    link.symlink_to(real)
    with atomic_write(link) as draft:
        assert draft.suffix == ".txt"
        draft.write_text("new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (
        True,
        "new",
        0o640,
    )


def test_a_read_only_file_is_refused_before_anything_is_written(tmp_path):
    (tmp_path / "kept").write_text("old")
    (tmp_path / "kept").chmod(0o444)
    with (
        pytest.raises(WslabError, match=r"kept .*read-only"),
        atomic_writes(tmp_path / "new", tmp_path / "kept"),
    ):
        pytest.fail("the writing began")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_the_next_save_clears_the_draft_of_a_killed_one(tmp_path):
    abandoned, in_use = (tmp_path / f".wslab-{code * 8}-a[1].txt" for code in "01")
    abandoned.touch()
    in_use.touch()
    os.utime(abandoned, (0, 0))
    with atomic_write(tmp_path / "a[1].txt") as draft:
        draft.touch()
    assert {path.name for path in tmp_path.iterdir()} == {in_use.name, "a[1].txt"}
