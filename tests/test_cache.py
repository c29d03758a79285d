import numpy as np
import pytest

from wslab._base.cache import Recent, on_disk


def test_the_least_recently_used_value_goes_first():
    cache, made = Recent(4, len), []
    for key in ["aa", "bb", "aa", "cc", "aa", "bb", "too long", "too long"]:
        assert cache.get(key, lambda key=key: made.append(key) or key) == key
    assert made == ["aa", "bb", "cc", "bb", "too long"]


@pytest.mark.parametrize("kept", [0, 2, 100])
def test_arrays_are_kept_on_disk_and_a_damaged_file_is_replaced(kept, tmp_path, monkeypatch):
    monkeypatch.setenv("WSLAB_CACHE", str(tmp_path))

    def get(value):
        return on_disk("things", "key", lambda: {"x": np.array([value])})["x"][0]

    assert [get(1), get(2)] == [1, 1]
    (file,) = (tmp_path / "things").iterdir()
    file.write_bytes(file.read_bytes()[:kept])
    assert [get(3), get(4)] == [3, 3]
