"""Files of another place are refused, and a county's file places the town's records as the town's own would."""

import json

import pytest
import shapely

from darkfigure.errors import InputError
from darkfigure.pipeline.build import build_study
from darkfigure.pipeline.changes import Changes
from darkfigure.study.built import BuiltStudy
from tests.grid_town import write_csv, write_news

TOWN = (-89.41, 43.07)  # the gazetteer has Madison, WI here
FAR = (-76.45, 36.2)
STEP = 0.0016
NAMES = [
    f"{start}{end}"
    for start in ("Ash", "Elm", "Fen", "Oak", "Yew", "Bay")
    for end in "by ford ham ley ton wick".split()
]
OTHER_NAMES = [f"Nor{name.lower()}" for name in NAMES[3:]] + NAMES[:3]


def shapes(path, rows):
    features = [{"type": "Feature", "properties": row, "geometry": shape.__geo_interface__} for row, shape in rows]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return path


def blocks(corner, names=NAMES, numbers=range(1, 7)):
    x, y = corner
    return [
        (
            {"Street": f"{name} St", "Block": 100 * block},
            shapely.LineString([(x + (block + end) * STEP, y + row * STEP) for end in (0, 1)]),
        )
        for row, name in enumerate(names)
        for block in numbers
    ]


def outline(corner, margin=0.0):
    x, y = corner
    return [({"name": "Whole"}, shapely.box(x, y - STEP, x + 10 * STEP, y + 37 * STEP).buffer(margin))]


def east(kilometres):
    return TOWN[0] + kilometres / 81, TOWN[1]


def police(folder, *, points, more=()):
    rows = [(f"{row['Block'] + 12} {row['Street']}", *line.centroid.coords[0]) for row, line in blocks(TOWN)]
    rows += [(address, "", "") for address in more]
    rows = [(number, f"2020-03-{number % 28 + 1:02}", "Theft", *row) for number, row in enumerate(rows)]
    header = ["Case Number", "Date Occurred", "Offense", "Address", "Longitude", "Latitude"][: 6 if points else 4]
    return write_csv(folder / "police.csv", header, [row[: len(header)] for row in rows])


def wrong_file(folder, kind, corner):
    if kind == "streets":
        return [shapes(folder / "other.geojson", blocks(corner, OTHER_NAMES))]
    spot = [({"name": "Quill Hall"}, shapely.Point(corner))]
    return shapes(folder / "other.geojson", spot if kind == "places" else outline(corner))


def contents(study):
    kept = [study / "study.toml", *(study / "inputs").rglob("*.*")]
    return {path: path.read_bytes() for path in kept}, BuiltStudy.open(study).build_version


@pytest.mark.parametrize("evidence", ["points", "streets", "city"])
def test_files_of_another_place_are_refused_and_change_nothing(tmp_path, evidence):
    first = Changes(
        police=[police(tmp_path, points=evidence == "points")],
        streets=[shapes(tmp_path / "streets.geojson", blocks(TOWN))] if evidence == "streets" else [],
        city="Madison, WI" if evidence == "city" else None,
        boundary=shapes(tmp_path / "boundary.geojson", outline(TOWN)),
    )
    build_study(tmp_path / "study", first)
    before = contents(tmp_path / "study")
    for kind in "streets", "boundary", "areas", "places":
        with pytest.raises(InputError, match=r"other\.geojson seems to be of another place\. It lies near .*, NC, 1,"):
            build_study(tmp_path / "study", Changes(**{kind: wrong_file(tmp_path, kind, FAR)}))
        assert contents(tmp_path / "study") == before


def test_the_next_towns_boundary_is_refused_and_the_countys_is_not(tmp_path):
    changes = {"police": [police(tmp_path, points=True)], "city": "Madison, WI"}
    with pytest.raises(InputError, match="outside the area of the police records"):
        build_study(tmp_path / "study", Changes(**changes, boundary=wrong_file(tmp_path, "boundary", east(3))))
    county = shapes(tmp_path / "county.geojson", outline(TOWN, margin=0.5))
    assert build_study(tmp_path / "study", Changes(**changes, boundary=county, areas=county)).records.placed == 216


@pytest.mark.parametrize(("city", "corner"), [(None, FAR), ("Madison, WI", east(9))])
def test_street_names_alone_show_a_wrong_file(tmp_path, city, corner):
    changes = Changes(
        police=[police(tmp_path, points=False)], streets=wrong_file(tmp_path, "streets", corner), city=city
    )
    with pytest.raises(InputError, match="Only 3 of its 36 named streets are in the police files"):
        build_study(tmp_path / "study", changes)


def test_places_by_address_are_known_by_their_streets(tmp_path):
    places = write_csv(
        tmp_path / "bars.csv", ["name", "address"], [(f"{one} Bar", f"112 {one} St") for one in OTHER_NAMES]
    )
    with pytest.raises(InputError, match=r"bars\.csv seems to be of another place"):
        build_study(tmp_path / "study", Changes(police=[police(tmp_path, points=True)], places=places))


def test_with_no_other_evidence_the_files_must_agree(tmp_path):
    changes = Changes(
        police=[police(tmp_path, points=False)],
        boundary=shapes(tmp_path / "boundary.geojson", outline(TOWN)),
        areas=wrong_file(tmp_path, "areas", FAR),
    )
    with pytest.raises(InputError, match=r"km from the study's boundary, boundary\.geojson"):
        build_study(tmp_path / "study", changes)


@pytest.mark.parametrize(("points", "kilometres"), [(False, 4), (False, 40), (True, 4), (True, 40)])
def test_a_countys_other_towns_pull_nothing_away(tmp_path, points, kilometres):
    """The other town has six streets of the same names, which are longer there, and one of its own."""
    other = blocks(east(kilometres), [*NAMES[:6], "Quarry"], range(1, 9))
    records = police(tmp_path, points=points, more=["312 Ashby St", "712 Ashby St", "Ashford St"])
    news = write_news(tmp_path, [("2020-03-05", "robbery", f"312 {name} St", "") for name in ("Ashby", "Quarry")])

    def built(name, rows):
        streets = shapes(tmp_path / f"{name}.geojson", rows)
        build_study(tmp_path / name, Changes(police=[records], streets=[streets], news=[news]))
        return BuiltStudy.open(tmp_path / name)

    town, county = built("town", blocks(TOWN)), built("county", blocks(TOWN) + other)
    assert county.records()["longitude"].tolist() == pytest.approx(town.records()["longitude"].tolist(), abs=1e-4)
    ashby, quarry = county.incidents().sort_values("address")["longitude"]
    assert (ashby, quarry) == pytest.approx([TOWN[0] + 3.5 * STEP, east(kilometres)[0] + 3.5 * STEP], abs=1e-4)


def test_a_force_that_serves_a_second_town_keeps_it(tmp_path):
    second = blocks(east(45), OTHER_NAMES[:12])
    records = police(tmp_path, points=False, more=[f"{row['Block']} {row['Street']}" for row, _ in second])
    streets = [shapes(tmp_path / "town.geojson", blocks(TOWN)), shapes(tmp_path / "second.geojson", second)]
    summary = build_study(tmp_path / "study", Changes(police=[records], streets=streets, city="Madison, WI"))
    assert summary.records.placed == summary.records.rows == 288


def test_blocks_that_share_one_point_are_laid_along_their_street(tmp_path):
    rows = [(block, "2020-03-05", "Theft", f"{block}12 Ashby St", TOWN[0], TOWN[1]) for block in range(1, 7)]
    records = write_csv(tmp_path / "police.csv", ["Case", "Date", "Offense", "Address", "Longitude", "Latitude"], rows)
    build_study(tmp_path / "study", Changes(police=[records], streets=[shapes(tmp_path / "s.geojson", blocks(TOWN))]))
    placed = BuiltStudy.open(tmp_path / "study").records()["longitude"].tolist()
    assert placed == pytest.approx([TOWN[0] + (block + 0.5) * STEP for block in range(1, 7)], abs=1e-4)
