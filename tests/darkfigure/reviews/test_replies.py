import csv
import io

import pytest
from typer.testing import CliRunner

from darkfigure.commands.cli import make_app
from darkfigure.errors import InputError
from darkfigure.exports.catalogue import export_table
from darkfigure.exports.formats import to_bytes
from darkfigure.study import reviewing
from darkfigure.study.filters import Filters
from darkfigure.study.replies import import_replies
from tests.reviewing import now, of, rebuilt, write_stories

REPLY = "Yes; see case #2020-001234,\nfiled “late”"
NOTE = "Police reply: Yes; see case #2020-001234, filed “late”"


def sheet(study):
    return export_table(now(study), "comment_sheet", Filters())


def saved(table, *, delimiter=",", encoding="utf-8", above=()):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([*above, table.columns, *table.fillna("").values, []])
    return text.getvalue().encode(encoding)


WAYS_TO_SAVE = {
    "as written": lambda table: to_bytes(table, "csv"),
    "workbook": lambda table: to_bytes(table, "xlsx"),
    "semicolons": lambda table: saved(table, delimiter=";", encoding="cp1252"),
    "unicode text": lambda table: saved(table, delimiter="\t", encoding="utf-16"),
    "titled": lambda table: saved(table, encoding="utf-8-sig", above=[["Records Unit"], []]),
    "renamed": lambda table: saved(table.rename(columns={"reference": "Your ref", "reply": "POLICE RESPONSE"})),
    "cut down": lambda table: saved(table[["reply", "reference"]].assign(reference=table["reference"].str.upper())),
}


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
def test_replies_reach_the_notes_once_however_the_sheet_was_saved(study, tmp_path, way):
    path = tmp_path / "back"
    path.write_bytes(WAYS_TO_SAVE[way](sheet(study).assign(reply=REPLY)))
    # The first two stand for tabs that upload at the same moment.
    reads = [import_replies(one, path) for one in (study, study)] + [import_replies(now(study), path)]
    assert [(read.added, read.known) for read in reads] == [(1, 0), (0, 1), (0, 1)]
    assert of(study, "n1")[["note", "status", "reviewed"]].tolist() == [NOTE, "unreported", False]


def test_the_sheet_holds_no_notes_and_an_empty_reply(study):
    reviewing.add_note(study, of(study, "n1")["id"], note="Our source is a neighbour")
    assert sheet(study)["reply"].tolist() == [""]
    assert b"neighbour" not in to_bytes(sheet(study), "csv")


def test_the_command_counts_every_row(study, tmp_path):
    ours = sheet(study)["reference"].iloc[0]
    rows = [f"{ours},,K-17", "DF-00000000-5,Not ours,", ",No reference,", "DF-00000000-6,,"]
    (tmp_path / "back.csv").write_text("\n".join(["reference,reply,Case number", *rows]))
    said = CliRunner().invoke(make_app(("replies",)), ["replies", str(study.path), str(tmp_path / "back.csv")]).stderr
    assert "notes: 1. Already there: 0. Rows with no reply: 1. Replies that match no incident: 2." in said
    assert "DF-00000000-5, row 3" in said
    assert of(study, "n1")["note"] == "Police reply: Case number: K-17"


@pytest.mark.parametrize(
    ("text", "cause"), [("a,reply\n1,no", "no references"), ("ref,b\nDF-0123abcd-5,x", "no reply")]
)
def test_another_table_is_refused_with_its_cause(study, tmp_path, text, cause):
    (tmp_path / "other.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        import_replies(study, tmp_path / "other.csv")


def test_a_reply_attaches_after_a_rebuild_gives_the_incident_another_id(study, tmp_path):
    text = "A man was robbed at gunpoint about 9 p.m. Sunday in the 1100 block of Elder Street, police said."
    story = {"id": "a", "text": text, "published": "2020-06-15"}
    study = rebuilt(study, news=[write_stories(tmp_path, [story])], remove=["news.csv"])
    old_id = of(study, "a")["id"]
    (tmp_path / "back.csv").write_text(f"reference,reply\nDF-{old_id},None found")
    both = write_stories(tmp_path, [story | {"id": "b", "text": f"{text} He was unhurt."}, story], "both.jsonl")
    study = rebuilt(study, news=[both], remove=["stories.jsonl"])
    assert of(study, "a")["id"] != old_id
    assert import_replies(study, tmp_path / "back.csv").added == 1
    assert of(study, "a")["note"] == "Police reply: None found"


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        ("Found it: event #20517", "Found it: event #20517"),
        ("Ask the Fraud Unit. A detective has it", "Ask the Fraud Unit. A detective has it"),
        ("The caller was in Apt 4B that night", "The caller was in Apt (withheld) that night"),
    ],
)
def test_a_reply_is_stored_whole_and_any_cut_shows(study, tmp_path, reply, shown):
    (tmp_path / "back.csv").write_bytes(saved(sheet(study).assign(reply=reply)))
    import_replies(study, tmp_path / "back.csv")
    assert [one.note for one in now(study).review_store.verdicts()] == [f"Police reply: {reply}"]
    for exact in False, True:
        assert export_table(now(study), "unreported", Filters(), exact)["note"].tolist() == [f"Police reply: {shown}"]


def test_a_filled_column_that_is_not_read_is_named(study, tmp_path):
    table = sheet(study).assign(reply="Yes")
    (tmp_path / "back.csv").write_bytes(saved(table))
    assert import_replies(study, tmp_path / "back.csv").ignored == []
    table.insert(1, "Our number", "K-17")
    table.insert(1, "Spare", "")
    (tmp_path / "back.csv").write_bytes(saved(table.assign(question="We do")))
    assert "not read: Our number, question." in " ".join(import_replies(study, tmp_path / "back.csv").lines())
