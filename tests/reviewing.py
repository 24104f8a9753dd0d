"""Small studies to review, and changes to their files."""

import json

from darkfigure.pipeline.build import build_study
from darkfigure.pipeline.changes import Changes
from darkfigure.study.built import BuiltStudy
from tests import grid_town

DAY = "2020-06-10"
NEWS = [
    (DAY, "robbery", "1021 Elder St"),  # n1 has no record
    (DAY, "burglary", "300 block of Alder St"),  # n2 is R00001
    ("2020-06-12", "rape", "1800 block of Juniper St"),  # n3 may be R00002, which is masked
    ("2011-03-04", "robbery", "500 block of Birch St"),  # n4 is before the records begin
    (DAY, "robbery", "300 block of Alder St", "Farwick"),  # n5 is in another town
]
POLICE = [
    (f"{DAY} 09:30", "Burglary", "300 block Alder St"),
    ("2020-06-12 23:00", "Rape", ""),
    (f"{DAY} 15:00", "Larceny", "1900 block Ivy St"),
]


def small_study(folder, news=NEWS, police=POLICE):
    return grid_town.build(folder, news=news, police=police)


def now(study):
    return BuiltStudy.open(study.path)


def of(study, article):
    """The incident of that article, as it stands after every verdict so far."""
    return grid_town.outcomes(now(study))[article]


def rebuilt(study, **changes):
    build_study(study.path, Changes(**changes))
    return now(study)


def with_police(study, rows, *, write=grid_town.write_police):
    """Rebuild with a newer export in place of the police file."""
    (name,) = (entry.file for entry in now(study).settings.police)
    newer = write(study.path.parent, [*rows, *grid_town.background()], f"new-{name}")
    return rebuilt(study, police=[newer], remove=[name])


def write_stories(folder, stories, name="stories.jsonl"):
    path = folder / name
    path.write_text("".join(json.dumps({"title": "", "published": "2020-06-11"} | one) + "\n" for one in stories))
    return path
