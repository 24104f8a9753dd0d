"""The incidents table, and the part of it for which no record was found."""

import pandas as pd

from darkfigure.exports.disclosure import disclose, rewrite
from darkfigure.exports.other_columns import other_columns
from darkfigure.filters import Filters
from darkfigure.privacy import hide_house_numbers, hide_in_name, hide_units
from darkfigure.statuses import STATUS_LABELS, STATUS_MEANINGS, UNREPORTED
from darkfigure.study import Study
from geo.parse_address import parse_address

_COLUMNS = ["id", "finding", "status", "date", "date_from", "date_to", "time", "year", "type", "address", "town"]
_COLUMNS += ["reason", "records", "headline", "source", "published", "url", "articles", "latitude", "longitude"]
_COLUMNS += ["precision", "reviewed", "note"]
_TAKEN = {*_COLUMNS, "sentence", "what_this_means"}


def incidents(study: Study, filters: Filters, *, exact: bool) -> pd.DataFrame:
    return incident_rows(study, filters.apply(study.incidents()), exact=exact)


def unreported(study: Study, filters: Filters, *, exact: bool) -> pd.DataFrame:
    every = study.incidents()
    rows = incident_rows(study, filters.apply(every[every["status"] == UNREPORTED]), exact=exact)
    return rows.drop(columns="records").assign(what_this_means=STATUS_MEANINGS[UNREPORTED])


def incident_rows(study: Study, chosen: pd.DataFrame, *, exact: bool) -> pd.DataFrame:
    chosen = chosen.sort_values(["date_to", "id"])
    rows = disclose(chosen.assign(finding=chosen["status"].map(STATUS_LABELS)), _COLUMNS, exact=exact)
    rows["source"] = rewrite(rows["source"], hide_units if exact else hide_in_name)
    if exact:
        rows["url"] = rewrite(rows["url"], hide_units)
        rows["articles"] = _lists([[hide_units(name) for name in names] for names in rows["articles"]], like=rows)
        rows["sentence"] = _sentences(study, chosen)
    else:
        houses = _houses(study, chosen)
        names = [[hide_in_name(name, own) for name in ids] for ids, own in zip(rows["articles"], houses, strict=True)]
        rows["articles"] = _lists(names, like=rows)
        rows["note"] = pd.array(list(map(hide_house_numbers, chosen["exact_note"], houses)), dtype="str")
    extra = other_columns(chosen, exact=exact)
    return rows.join(extra.rename(columns={name: f"{name} (news)" for name in extra if name.lower() in _TAKEN}))


def _lists(lists: list[list[str]], *, like: pd.DataFrame) -> pd.Series:
    return pd.Series(lists, index=like.index, dtype=object)


def _houses(study: Study, chosen: pd.DataFrame) -> list[set[int]]:
    """For each incident, the house numbers in any of its stories or corrections."""
    of_article = study.articles()["house_numbers"].to_numpy()
    houses = [{int(number) for row in rows for number in of_article[row]} for rows in chosen["article_rows"]]
    for own, row in zip(houses, chosen.index.tolist(), strict=True):
        given = (parse_address(one.address) for one in study.reviewed.attached.get(row, ()) if one.address)
        own.update(one.number for one in given if one and one.number is not None and not one.is_block)
    return houses


def _sentences(study: Study, chosen: pd.DataFrame) -> pd.Series:
    leads = study.results.table("mentions").take(chosen["lead_mention"]).set_axis(chosen.index).sort_values("article")
    spans = zip(leads["article"], leads["sentence_start"], leads["sentence_end"], strict=True)
    sentences = [hide_units(" ".join(study.article_text(article)[start:end].split())) for article, start, end in spans]
    return pd.Series(sentences, index=leads.index, dtype="str")
