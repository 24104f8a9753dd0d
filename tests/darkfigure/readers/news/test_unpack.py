import gzip

import pytest

from darkfigure import limits
from darkfigure.errors import InputError
from darkfigure.readers.dates import AmbiguousDatesError


def story(name):
    return f'{{"id": "{name}", "published": "2020", "text": "It burned."}}\n'.encode()


def test_a_folder_is_read_in_order_and_a_bad_file_costs_only_itself(read, made, tmp_path):
    files = {
        "a.jsonl.gz": gzip.compress(story("a")),
        "b/broken.docx": b"PK\3\4",
        "b/inner.zip": made.zip({"x/c.jsonl": story("c"), "__MACOSX/x/._c.jsonl": b"\0", "bad.json": b""}),
        "d.jsonl": story("d"),
        ".DS_Store": b"\0",
        "~$open.docx": b"\0",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    found = read(tmp_path)
    assert [article.id for article in found.articles] == ["a", "c", "d"]
    assert [message.split(":")[0].partition("/")[2] for message in found.skipped] == [
        "b/broken.docx",
        "b/inner.zip/bad.json",
    ]


def test_a_download_of_separate_files_with_its_list_and_a_pages_parts(read, made):
    lines = made.exports["nexis"]
    cover = lines.index("Shed burned, March 2, 2020")
    page = f"<html><h1>Page</h1><p>{made.first * 5}</p>"
    members = {"list.docx": made.docx(lines[:cover]), "all.docx": made.docx(lines[cover:]), "p.html": page}
    found = read("download.zip", made.zip(members | {"p_files/advert.html": page}))
    assert [article.title for article in found.articles] == ["Shed burned, March 2, 2020", "Van stolen", "Page"]
    assert found.skipped == []


def test_an_archive_cannot_choose_where_a_file_lands(read, made, tmp_path, monkeypatch):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "temporary"))
    members = {"../../up.jsonl": story("a"), str(tmp_path / "absolute.jsonl"): story("b")}
    assert len(read("news.zip", made.zip(members)).articles) == 2
    assert [path.name for path in tmp_path.rglob("*")] == ["temporary"]


def test_a_link_out_of_the_folder_is_not_followed(read, tmp_path):
    (tmp_path / "private.jsonl").write_bytes(story("private"))
    (tmp_path / "news").mkdir()
    (tmp_path / "news" / "link.jsonl").symlink_to(tmp_path / "private.jsonl")
    with pytest.raises(InputError, match="outside the folder"):
        read(tmp_path / "news")


def test_nesting_is_limited(read, made):
    archive = made.zip({"a.jsonl": story("a")})
    for _ in range(limits.MAX_NESTING - 1):
        archive = made.zip({"inner.zip": archive})
    assert len(read("news.zip", archive).articles) == 1
    with pytest.raises(InputError, match="nested more than"):
        read("news.zip", made.zip({"inner.zip": archive}))


def test_archives_within_an_archive_share_one_allowance(read, made, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100_000)
    inner = made.zip({"a.txt": "word " * 6000})
    assert len(read("news.zip", made.zip({f"{n}.zip": inner for n in range(3)})).articles) == 3
    with pytest.raises(InputError, match="over its limit"):
        read("news.zip", made.zip({f"{n}.zip": inner for n in range(4)}))


def test_an_empty_folder_is_refused(read, tmp_path):
    with pytest.raises(InputError, match="holds no files"):
        read(tmp_path)


def test_the_date_order_is_asked_for_within_an_archive_too(read, made):
    archive = made.zip({"a.jsonl": story("a"), "b.csv": "date,text\n03/04/2020,It burned.\n"})
    with pytest.raises(AmbiguousDatesError):
        read("news.zip", archive)
    assert len(read("news.zip", archive, date_order="dmy").articles) == 2
