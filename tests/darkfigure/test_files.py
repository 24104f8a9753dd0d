import pytest

from darkfigure.files import fingerprint


@pytest.mark.parametrize("name", ["rules.toml", "deep/in/a/package.py", "models/weights.npz"])
def test_a_fingerprint_follows_every_file(tmp_path, name):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text("one")
    before = fingerprint(tmp_path)
    (tmp_path / name).write_text("two")
    assert fingerprint(tmp_path) != before
