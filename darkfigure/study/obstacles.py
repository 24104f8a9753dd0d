"""Why incidents could not be checked, in groups that one change can mend, and those changes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from statistics import mode
from typing import Literal

import pandas as pd
from msgspec.structs import replace

from darkfigure.privacy import hide_house_numbers, hide_units
from darkfigure.statuses import NOT_COVERED, UNCLEAR, UNREPORTED
from darkfigure.store.settings import Settings
from darkfigure.study.built import BuiltStudy
from extraction.incident_types import TYPE_LABELS
from geo.gazetteer import town_key

Remedy = Literal["town", "force", "places", "streets", "police", "review"]

# For each cause: what mends it, its sentence, that sentence's verb for one and for several, and the advice.
_CAUSES: dict[str, tuple[Remedy, str, str, str, str]] = {
    "town": ("town", "put in {name}", "was", "were", "If that is a part of {city}, say so. If not, this is right."),
    "force": ("force", "given to “{name}”", "was", "were", "If the police files hold that force’s cases, say so."),
    "places": ("places", "a place that is not on your list", "names", "name", "Say where each place is."),
    "streets": (
        "streets",
        "an address that is not on the map",
        "has",
        "have",
        "If such places are in {city}, add a fuller street file.",
    ),
    "area": ("police", "outside the police files’ area", "lies", "lie", "Add the records of the force next door."),
    "coverage": (
        "police",
        "of a period or a kind that the police files lack",
        "is",
        "are",
        "Add records that cover them. Their types are {types}. Their years are {years}.",
    ),
    "other": ("review", "of no type that can be looked for", "is", "are", "Correct the type, or reject it."),
    "day": ("review", "no day, or one that is in doubt", "has", "have", "Give the day, if the story allows."),
    "street": ("review", "no block or crossing", "gives", "give", "Give the block, if you know it."),
    "repeat": ("review", "repeat another incident", "may", "may", "Reject the repeats."),
    "misread": ("review", "have been misread", "may", "may", "Read each story beside its records."),
}
_CAUSE_OF_DOUBT = {
    **dict.fromkeys(("day", "period", "undated"), "day"),
    **dict.fromkeys(("unplaced", "unknown_place", "unknown_name"), "streets"),
    "street_only": "street",
    "repeat": "repeat",
    "circumstance": "other",
}
_MOST_NAMED = 4


@dataclass(frozen=True)
class Obstacle:
    key: str
    remedy: Remedy
    label: str  # with no count
    sentence: str  # such as "52 were put in Eastgate."
    advice: str
    ids: tuple[str, ...]  # of its incidents
    name: str  # of the town or the force, as the stories give it


def obstacles(study: BuiltStudy) -> list[Obstacle]:
    """Of the incidents that are not covered or unclear, and that nobody has confirmed so. The commonest come first."""
    groups = defaultdict(list)
    for one in _stuck(study)[["cause", "name", "id", "year", "type"]].itertuples():
        groups[one.cause, town_key(one.name)].append(one)
    found = []
    for (cause, _), own in sorted(groups.items()):
        remedy, sentence, singular, plural, advice = _CAUSES[cause]
        name = hide_house_numbers(mode(one.name for one in own))
        words = {
            "name": name,
            "city": study.settings.city or "the city",
            "years": _commonest(str(one.year) for one in own if pd.notna(one.year)),
            "types": _commonest(TYPE_LABELS[one.type].lower() for one in own),
        }
        rest, verb = sentence.format(**words), singular if len(own) == 1 else plural
        told = f"Those that {plural} {rest}", f"{len(own):,} {verb} {rest}.", advice.format(**words)
        found.append(Obstacle(f"{cause} {name}".strip(), remedy, *told, tuple(one.id for one in own), name))
    return sorted(found, key=lambda obstacle: -len(obstacle.ids))


def _commonest(values: Iterable[str]) -> str:
    counts = Counter(values).most_common()
    named = ", ".join(f"{value} ({count:,})" for value, count in sorted(counts[:_MOST_NAMED]))
    return named + " and others" * (len(counts) > _MOST_NAMED) or "not known"


def unknown_places(study: BuiltStudy, *, exact: bool) -> Counter[str]:
    """The names that could not be placed, with their incidents. By default, not the buildings of sexual offences."""
    stuck = _stuck(study)
    named = pd.concat([stuck[stuck["cause"] == "places"], listed_off_the_map(study)])
    named = named[(named["place"] != "") & (exact | ~named["withheld"])]
    return Counter(map(hide_units if exact else hide_house_numbers, named["place"]))


def listed_off_the_map(study: BuiltStudy) -> pd.DataFrame:
    """The unreviewed rows with no record that have no point, so that only their place's name could be looked for."""
    every = study.incidents()
    return _as_told(study, every[(every["status"] == UNREPORTED) & every["exact_latitude"].isna() & ~every["reviewed"]])


def _as_told(study: BuiltStudy, incidents: pd.DataFrame) -> pd.DataFrame:
    """With the `town`, the named `place` and the `force` that their stories give."""
    stored = study.results.stored("scenes")
    scenes = pd.DataFrame({name: stored[name] for name in ("mention", "place", "force")})
    scenes["incident"] = study.results.table("mentions")["incident"].to_numpy()[scenes["mention"]]
    return incidents.assign(
        town=incidents["town"].fillna(""),
        place=scenes.set_index("mention")["place"].reindex(incidents["lead_mention"]).fillna("").to_numpy(),
        force=scenes.groupby("incident")["force"].first().reindex(incidents.index).fillna(""),
    )


def _stuck(study: BuiltStudy) -> pd.DataFrame:
    """A study of format 1 has no doubts stored until it is rebuilt."""
    incidents = study.incidents()
    stuck = incidents[incidents["doubt"].notna() & incidents["status"].isin([NOT_COVERED, UNCLEAR])]
    stuck = _as_told(study, stuck[~stuck["reviewed"]])
    told = stuck[["doubt", "town", "force", "place", "elsewhere", "latitude", "type"]]
    causes = list(map(_cause, told.to_dict("records")))
    return stuck.join(pd.DataFrame(causes, index=stuck.index, columns=["cause", "name"], dtype="str"))


def _cause(incident: dict) -> tuple[str, str]:
    doubt = incident["doubt"]
    if doubt in ("town", "force") and incident[doubt]:
        return doubt, incident[doubt]
    if incident["elsewhere"] and pd.isna(incident["latitude"]):
        doubt = "unknown_place"  # taken for another town's only because no file names it
    if doubt != "coverage":
        cause = _CAUSE_OF_DOUBT.get(doubt, "misread")
        return "places" if cause == "streets" and incident["place"] else cause, ""
    return "area" if incident["elsewhere"] else "other" if incident["type"] == "other" else "coverage", ""


def with_local_names(settings: Settings, names: Iterable[str]) -> Settings:
    return replace(settings, local_names=tuple(dict.fromkeys([*settings.local_names, *filter(None, names)])))


def with_named_places(settings: Settings, places: Mapping[str, str]) -> Settings:
    """A place that is given no whereabouts is taken off."""
    given = {" ".join(name.split()): " ".join(where.split()) for name, where in places.items()}
    return replace(settings, named_places={name: at for name, at in (settings.named_places | given).items() if at})
