"""The incidents table, and the part of it for which no record was found."""

import json

import pandas as pd

from darkfigure.exports.disclosure import disclose
from darkfigure.filters import Filters
from darkfigure.privacy import hide_house_numbers, hide_units, safe_link
from darkfigure.statuses import STATUS_LABELS, STATUS_MEANINGS, UNREPORTED
from darkfigure.study import Study

_COLUMNS = ["id", "finding", "status", "date", "date_from", "date_to", "time", "year", "type", "address", "town"]
_COLUMNS += ["reason", "records", "headline", "source", "published", "url", "articles", "latitude", "longitude"]
_COLUMNS += ["precision", "reviewed", "note"]


def incidents(study: Study, filters: Filters, *, exact: bool) -> pd.DataFrame:
    return incident_rows(study, filters.apply(study.incidents()), exact=exact)


def unreported(study: Study, filters: Filters, *, exact: bool) -> pd.DataFrame:
    every = study.incidents()
    rows = incident_rows(study, filters.apply(every[every["status"] == UNREPORTED]), exact=exact)
    return rows.drop(columns="records").assign(what_this_means=STATUS_MEANINGS[UNREPORTED])


def incident_rows(study: Study, chosen: pd.DataFrame, *, exact: bool) -> pd.DataFrame:
    chosen = chosen.sort_values(["date_to", "id"])
    rows = disclose(chosen.assign(finding=chosen["status"].map(STATUS_LABELS)), _COLUMNS, exact=exact)
    if exact:
        rows["sentence"] = _sentences(study, chosen)
    else:
        rows["articles"] = [[hide_in_name(name) for name in names] for names in rows["articles"]]
        rows["source"] = rows["source"].map({name: hide_house_numbers(name) for name in rows["source"].unique()})
    extra = _other_columns(chosen, exact=exact)
    return rows.join(extra.rename(columns={name: f"{name} (news)" for name in extra if name in rows}))


def hide_in_name(name: str) -> str:
    """An article's id may be its link or its file's name, and either may spell out an address."""
    return safe_link(name) if "://" in name else hide_house_numbers(name)


def _other_columns(chosen: pd.DataFrame, *, exact: bool) -> pd.DataFrame:
    """What a news table held besides the place, date and type."""

    def shown(value: str, houses: set[int]) -> str:
        if exact:
            return hide_units(value)
        if "://" in value:
            return " ".join(safe_link(word, houses) for word in value.split())
        return value if value.isdigit() else hide_house_numbers(value, houses)

    tabled = chosen[chosen["extra"] != ""]
    rows = [
        {name: shown(value, set(houses)) for name, value in json.loads(extra).items()}
        for extra, houses in zip(tabled["extra"], tabled["house_numbers"], strict=True)
    ]
    return pd.DataFrame(rows, index=tabled.index, dtype="str")


def _sentences(study: Study, chosen: pd.DataFrame) -> pd.Series:
    leads = study.results.table("mentions").take(chosen["lead_mention"]).set_axis(chosen.index).sort_values("article")
    spans = zip(leads["article"], leads["sentence_start"], leads["sentence_end"], strict=True)
    sentences = [hide_units(" ".join(study.article_text(article)[start:end].split())) for article, start, end in spans]
    return pd.Series(sentences, index=leads.index, dtype="str")
