"""Whatever a file holds, a reader gives sound articles or a message, and soon."""

import json
import time
from contextlib import suppress
from datetime import date
from types import SimpleNamespace

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from darkfigure.errors import InputError
from darkfigure.readers.news.published import DateField, date_line


def check(read, name, content):
    try:
        found = read(name, content)
    except InputError as error:
        assert name in str(error)
        return
    assert found.articles or found.incidents or found.skipped or found.warnings
    for article in found.articles:
        assert article.id
        assert article.published is None or date.fromisoformat((article.published + "-01-01")[:10])
        assert msgspec.msgpack.encode(article)


@given(data=st.data())
def test_exports_with_lines_lost_moved_and_garbled(read, made, data):
    lines = list(made.exports[data.draw(st.sampled_from(sorted(made.exports)))])
    for _ in range(data.draw(st.integers(1, 6))):
        at = data.draw(st.integers(0, len(lines)))
        replacement = data.draw(st.lists(st.sampled_from(lines or [""]) | st.text(max_size=12), max_size=2))
        lines[at : at + data.draw(st.integers(0, 12))] = replacement
    container = data.draw(st.sampled_from(["txt", "html", "rtf"]))
    check(read, f"fuzz.{container}", getattr(made, container)(lines))


@pytest.fixture(scope="module")
def whole_files(made):
    row = {"id": 1, "title": "Fire", "date": "03/14/2020", "text": made.first}
    item = f"<item><title>A &#38; B</title><pubDate>4 Mar 2020</pubDate><description>{made.first}</description></item>"
    files = {
        **{f"fuzz.{kind}": getattr(made, kind)(made.exports["nexis"]) for kind in ("rtf", "docx", "pdf")},
        "fuzz.html": f'<html><script type="application/ld+json">{{"headline": "A"}}</script><p>{made.first}'.encode(),
        "fuzz.json": json.dumps({"articles": [row, row]}).encode(),
        "fuzz.jsonl": f"{json.dumps(row)}\n".encode() * 2,
        "fuzz.csv": b"id,date,address,killed,lat,lon\n1,03/14/2020 10:30,12 Wick Rd,1,1.5,2.5\n",
        "fuzz.rss": f"<rss><channel>{item * 2}</channel></rss>".encode(),
        "fuzz.xml": f"<set>{item * 2}</set>".encode(),
        "fuzz.zip": made.zip({"a.jsonl": json.dumps(row), "b.zip": made.zip({"b.txt": made.first})}),
    }
    return SimpleNamespace(names=sorted(files), content=files.get)


@given(data=st.data())
def test_files_with_bytes_lost_and_garbled(read, whole_files, data):
    name = data.draw(st.sampled_from(whole_files.names))
    content = bytearray(whole_files.content(name))
    for _ in range(data.draw(st.integers(1, 3))):
        at, noise = data.draw(st.integers(0, len(content))), data.draw(st.binary(max_size=4))
        content[at : at + data.draw(st.sampled_from([len(noise), len(noise), 0, 40, 10**6]))] = noise
    check(read, name, bytes(content))


def test_a_zip_that_lost_its_first_bytes(read, whole_files):
    assert "cannot be unpacked" in read("fuzz.zip", whole_files.content("fuzz.zip")[40:]).skipped[0]


KEYS = st.sampled_from(["text", "title", "date", "address", "id", "0", "data", "columns", "fields", "lat", "killed"])
LEAVES = st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=8)


@given(st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4)))
def test_json_of_any_shape(read, value):
    check(read, "fuzz.json", json.dumps(value))


@given(
    st.dates(date(1950, 1, 1), date(2050, 1, 1)), st.sampled_from(["%B %d, %Y %A", "%a, %d %b %Y 23:10 -0500", "%F"])
)
def test_a_written_date_reads_back(day, spelling):
    assert date_line(day.strftime(spelling)) == day.isoformat()


@given(st.text("0123456789/-.: TZMarché²٣", max_size=24))
def test_any_date_field_gives_a_day_a_year_or_nothing(text):
    day = DateField("date", "mdy", list).read(text)
    assert day is None or date.fromisoformat((day + "-01-01")[:10])


@pytest.mark.parametrize(
    "filler", [" ", "\n", "1", "_", "{", "[", "<b>", "Body\n", "End of Document\nBody\n", "Title:\n"]
)
@pytest.mark.parametrize("name", ["slow.txt", "slow.json"])
def test_repetition_does_not_stall_a_reader(read, name, filler):
    started = time.process_time()
    with suppress(InputError):
        read(name, "x" + filler * (100_000 // len(filler)) + "x")
    assert time.process_time() - started < 3
