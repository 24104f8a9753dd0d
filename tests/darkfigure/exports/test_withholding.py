"""Names, birth dates, phones and a dormitory are planted in every free-text slot, and looked for in every output."""

import pytest
from typer.testing import CliRunner

import darkfigure
from darkfigure.commands.cli import make_app
from darkfigure.exports.catalogue import TABLES, export_table
from darkfigure.exports.formats import to_bytes
from darkfigure.privacy import WITHHELD
from darkfigure.study import reviewing
from darkfigure.study.filters import Filters
from darkfigure.study.obstacles import obstacles, unknown_places
from darkfigure.study.replies import import_replies
from darkfigure.study.searching import find_incidents, find_stories
from darkfigure.views.funnel import funnel_steps, step_rows
from darkfigure.views.unreported import left_off_list, unreported_list
from tests import grid_town
from tests.reviewing import DAY, now, rebuilt, small_study, write_stories


def story(name, text, **more):
    link = f"https://paper.example/{name.lower()}"
    return {"id": link, "url": link, "title": f"Ines {name} speaks", "source": "Bugle", "text": text} | more


RAPE = "A woman was raped about 2 a.m. Wednesday in the {} Street, police said."
ROBBERY = "A man was robbed at gunpoint about 9 p.m. Monday in the {} Street, police said."
STORIES = [
    story("Abernock", RAPE.format("1100 block of Gorse")),
    story("Belcastro", f"{ROBBERY.format('400 block of Fir')} Separately, {RAPE.format('1500 block of Hazel')}",
          published="2020-03-12"),
    story("Corvalan", "The jury was sent home for the night.", title="Rape trial hears from Ines Corvalan"),
    story("Dunmarrow", RAPE.format("700 block of Cedar").replace("in the", "at Thistlewood Hall, in the"),
          published="2020-02-13"),
    story("Eskildsen", ROBBERY.format("1900 block of Birch"), published="2020-01-16"),  # a reviewer corrects its type
    story("Farrugia", "A woman was punched about 4 p.m. Tuesday in the 900 block of Ivy Street, police said."),
    story("Galbraith", "A man fell off a ladder Monday in the 200 block of Elder Street.",
          title="Galbraith, raped in 2001, falls"),
    story("Harmless", ROBBERY.format("100 block of Juniper").replace("Monday", "Saturday")),
]  # fmt: skip
HEADINGS = ["id", "date", "type", "address", "city", "Victim", "DOB", "Reached on", "Seen by", "Desk"]
ROWS = [
    ["t1", "2020-05-01", "rape", "300 block of Alder St", "", "Ines Ibarrola", "1998-07-23", "", "", "Jessamy"],
    ["t2", "2020-05-05", "rape", "Kestrelmoor Hall Room 12", "", "", "", "", "", ""],
    ["t3", "2020-05-09", "rape", "flat of Ines Lindqvist on Alder St", "", "", "", "", "", ""],
    ["t4", "2020-05-13", "rape", "500 block of Birch St", "Marrowgate Dormitory", "", "", "", "", ""],
    ["t5", "2020-05-17", "theft", "600 block of Fir St", "", "Nakashima", "1987-02-19", "555-0177",
     "Ana Okonkwo", "metro"],
]  # fmt: skip
POLICE = [
    ("2020-06-09 16:00", "Rape of Ines Pellegrew by an acquaintance", "900 block Ivy St"),
    ("2020-06-10 02:00", "Rape", "Quillfeather Hall"),
]
PLANTED = """Abernock Belcastro Corvalan Dunmarrow Thistlewood Eskildsen Farrugia Galbraith Ibarrola 1998-07-23 Jessamy
    Kestrelmoor Lindqvist Marrowgate Nakashima 1987-02-19 555-0177 Okonkwo Pellegrew Quillfeather Rasmussen 555-0163
    Szabolcs Trevanion""".lower().split()


def incident(study, name):
    every = now(study).incidents()
    return every[every["exact_articles"].map(lambda ids: any(name.lower() in one for one in ids))].iloc[0]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    clipping = folder / "Trevanion.txt"
    clipping.write_text(f"Attack reported\nJune 4, 2020\n\n{RAPE.format('1300 block of Elder')}")
    news = [write_stories(folder, [*STORIES, STORIES[0]]), grid_town.write_csv(folder / "log.csv", HEADINGS, ROWS)]
    study = rebuilt(small_study(folder, [(DAY, "arson", "1021 Elder St")], POLICE), news=[*news, clipping])
    reviewing.correct(study, incident(study, "Eskildsen")["id"], type="sexual")
    reviewing.link(study, incident(study, "Farrugia")["id"], reviewing.records_with_id(study, "R00001")[0])
    reviewing.add_note(study, incident(study, "Abernock")["id"], note="Rasmussen is on 555-0163")
    (folder / "back.csv").write_text(f"reference,reply\nDF-{incident(study, 't1')['id']},Ms Szabolcs withdrew")
    import_replies(study, folder / "back.csv")
    return now(study)


def outputs(study, *, exact):
    every, opened = Filters(), darkfigure.open(study.path)
    for name in set(TABLES) - {"labels"}:
        for format in "csv", "geojson":
            yield f"{name}.{format}", to_bytes(export_table(study, name, every, exact), format).decode()
    for step in funnel_steps(study, every):
        yield step.label, step_rows(study, every, step.label, exact).to_csv()
    for view in unreported_list, left_off_list:
        yield view.__name__, view(study, every, exact=exact).table.to_csv()
    for kind in "incidents", "unreported", "records":
        yield f"map of {kind}", opened.map(kind, exact=exact).get_root().render()
    yield "Python", opened.table("incidents", exact=exact).to_csv()
    yield "reasons", f"{obstacles(study)} {unknown_places(study, exact=exact)} {study.source_names()}"


def test_nothing_planted_goes_out_by_default(study, tmp_path):
    report = darkfigure.open(study.path).report(tmp_path / "report.html").read_text()
    printed = CliRunner().invoke(make_app(("build",)), ["build", str(study.path)])
    assert printed.exit_code == 0
    # The build names the files that it reads, for whoever gave them.
    told = "\n".join(line for line in printed.output.splitlines() if not line.startswith("Reading"))
    said = [*outputs(now(study), exact=False), ("report", report), ("build", told)]
    assert [(where, secret) for where, text in said for secret in PLANTED if secret in text.lower()] == []


def test_exact_addresses_give_it_all_back(study):
    command = make_app(("export",))
    said = "".join(
        CliRunner().invoke(command, ["export", str(study.path), name, "--exact-addresses"]).stdout.lower()
        for name in ("incidents", "articles", "police")
    )
    assert [secret for secret in PLANTED if secret not in said] == []


def test_what_is_left_still_finds_the_story(study):
    rows = export_table(study, "incidents", Filters()).set_index("id")
    row = rows.loc[incident(study, "Abernock")["id"]]
    shown = row[["address", "date", "type", "source", "headline", "note", "url"]].tolist()
    assert shown == ["1100 block of Gorse St", DAY, "sexual", "Bugle", WITHHELD, WITHHELD, ""]
    (name,) = row["articles"]
    assert find_stories(study, name)["exact_headline"].tolist() == ["Ines Abernock speaks"]
    assert find_incidents(study, STORIES[0]["id"]).tolist() == [incident(study, "Abernock").name]
    assert rows.loc[incident(study, "t1")["id"], ["address", "articles"]].tolist() == ["300 block of Alder St", ["t1"]]


def test_other_types_keep_their_text(study):
    rows = export_table(study, "incidents", Filters()).set_index("id")
    assert rows.loc[incident(study, "Harmless")["id"], "headline"] == "Ines Harmless speaks"
    assert rows.loc[incident(study, "t5")["id"], ["Desk", "Seen by"]].tolist() == ["metro", WITHHELD]


def test_a_sexual_offence_goes_out_with_its_day_and_not_its_hour(study):
    hidden, other = (incident(study, name)["id"] for name in ("Abernock", "Harmless"))
    times = [export_table(study, "incidents", Filters(), exact).set_index("id")["time"] for exact in (False, True)]
    assert times[0].dropna().get(hidden) is None and (times[0][other], times[1][hidden]) == ("21:00", "02:00")
    linked = incident(study, "Farrugia")["id"]
    pairs = (export_table(study, "links", Filters(), exact) for exact in (False, True))
    assert [own["minutes_later"][own["incident"] == linked].notna().any() for own in pairs] == [False, True]


@pytest.mark.parametrize(
    ("table", "key", "column"), [("police", "id", "date"), ("filed_incidents", "record", "recorded_date")]
)
def test_the_record_of_a_sexual_offence_gives_no_hour_either(study, table, key, column):
    dates = [export_table(study, table, Filters(), exact).set_index(key)[column] for exact in (False, True)]
    assert [own["R00001"] for own in dates] == ["2020-06-09", "2020-06-09T16:00:00"]


def test_the_hour_of_a_sexual_offence_cannot_be_had_from_a_neighbour(tmp_path):
    stories = [
        story("Abernock", RAPE.format("1100 block of Gorse")),
        story("Harmless", ROBBERY.format("400 block of Fir")),
    ]
    police = [(f"{DAY} 02:10", "Larceny", "1100 block Gorse St"), ("2020-06-08 21:10", "Rape", "400 block Fir St")]
    study = small_study(tmp_path, [(DAY, "arson", "1021 Elder St")], police)
    study = rebuilt(study, news=[write_stories(tmp_path, stories)])
    for name in "Abernock", "Harmless":
        reviewing.no_record(now(study), incident(study, name)["id"])
    study = now(study)
    for exact in False, True:
        listed = export_table(study, "unreported", Filters(), exact).set_index("nearest_record_id")
        why = listed["nearest_record_why_not"][["R00001", "R00002"]]
        assert why.str.contains("within an hour").tolist() == [exact, exact]
        pairs = export_table(study, "links", Filters(), exact)
        assert pairs["minutes_later"][pairs["record"] == "R00002"].notna().any() == exact
    assert export_table(study, "police", Filters())["date"][0] == f"{DAY}T02:10:00"
