"""What the package writes."""

import shutil

import pytest

import rbc
from common import RACK


def test_no_input_is_overwritten(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(RACK, "c.csv")
    (tmp_path / "limits.csv").write_text("resource,min\ncores,8\n")
    catalog = rbc.Catalog.read("c.csv", where={"price<": 5000})
    monkeypatch.chdir("/")
    for name in "c.csv", "limits.csv":
        before = (tmp_path / name).read_bytes()
        with pytest.raises(rbc.InputError, match="will not overwrite an input"):
            catalog.write(tmp_path / name, limits=tmp_path / "limits.csv")
        assert (tmp_path / name).read_bytes() == before
