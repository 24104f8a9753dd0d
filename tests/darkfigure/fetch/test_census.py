import io
import zipfile

import pytest

from darkfigure.errors import InputError
from darkfigure.fetch.census import fetch_streets


def archive():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as file:
        file.writestr("streets.shp", "x" * 500)
    return data.getvalue()


def test_a_cut_download_starts_again(serve, tmp_path):
    whole = archive()
    replies = [whole, (200, whole[:100], {"Content-Length": len(whole)})]
    url = serve(lambda path, _: path == "/TIGER2025/ADDRFEAT/tl_2025_06999_addrfeat.zip" and replies.pop())
    assert fetch_streets("6999", tmp_path, server=url).read_bytes() == whole


@pytest.mark.parametrize(
    ("county", "reply", "cause"),
    [
        ("Marlow", b"", "five digits"),
        ("99999", (404, b"", {}), "no streets for county 99999"),
        ("99999", b"<html>Request rejected</html>", "other than a street file"),
        ("09003", (404, b"", {}), "planning regions"),
        ("99999", (403, b"", {}), "99999_addrfeat.zip in a browser"),
        ("99999", b"", "other than a street file"),
        ("99999", (200, b"PK", {"Content-Length": 900}), "not answering properly"),
    ],
)
def test_failures_leave_nothing(serve, tmp_path, county, reply, cause):
    with pytest.raises(InputError, match=cause):
        fetch_streets(county, tmp_path, server=serve(lambda *_: reply))
    assert not list(tmp_path.iterdir())
