"""The tables of articles, incidents, links and police records, and the sheet that goes to the police for comment."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from darkfigure.exports.disclosure import disclose, other_columns, rewrite
from darkfigure.linking.comparison import PlaceLevel
from darkfigure.privacy import hide_house_numbers, hide_in_name, hide_units
from darkfigure.statuses import MATCHED, STATUS_LABELS, STATUS_MEANINGS, UNREPORTED
from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Filters
from darkfigure.study.nearest_records import rejected_records
from darkfigure.study.replies import QUESTION, REFERENCE_PREFIX, SHEET_COLUMNS
from extraction.incident_types import TYPE_LABELS
from geo.addresses.parser import parse_address

_ARTICLE_COLUMNS = """
    id headline published source url file year type central addresses scenes english repeat
""".split()
_INCIDENT_COLUMNS = """
    id finding status date date_from date_to time year type address town reason records headline source
    published url articles latitude longitude precision reviewed note subtype record_probability
    no_record_probability
""".split()
_POLICE_COLUMNS = """
    id date type offence address latitude longitude precision stand_in in_news case file
""".split()


def articles(study: BuiltStudy, filters: Filters, *, exact: bool) -> pd.DataFrame:
    return article_rows(filters.apply(study.articles()), exact=exact)


def article_rows(chosen: pd.DataFrame, *, exact: bool) -> pd.DataFrame:
    rows = disclose(chosen, _ARTICLE_COLUMNS, exact=exact)
    if exact:
        return rows.assign(**{name: rewrite(rows[name], hide_units) for name in ("id", "source", "url", "file")})
    ids = pd.array(list(map(hide_in_name, rows["id"], chosen["house_numbers"])), dtype="str")
    return rows.assign(id=ids, source=rewrite(rows["source"], hide_in_name), file=rewrite(rows["file"], hide_in_name))


_NEAREST_COLUMNS = ["id", "date", "offence", "address", "why_not"]
_TAKEN = {
    *_INCIDENT_COLUMNS,
    *(f"nearest_record_{name}" for name in _NEAREST_COLUMNS),
    "sentence",
    "reviewers",
    "what_this_means",
}


def incidents(study: BuiltStudy, filters: Filters, *, exact: bool) -> pd.DataFrame:
    return incident_rows(study, filters.apply(study.incidents()), exact=exact)


def unreported(study: BuiltStudy, filters: Filters, *, exact: bool) -> pd.DataFrame:
    every = study.incidents()
    listed = filters.apply(every[every["status"] == UNREPORTED])
    rows = incident_rows(study, listed, exact=exact).drop(columns="records")
    return rows.join(_nearest_record(study, listed, exact=exact)).assign(what_this_means=STATUS_MEANINGS[UNREPORTED])


def _nearest_record(study: BuiltStudy, listed: pd.DataFrame, *, exact: bool) -> pd.DataFrame:
    nearest = rejected_records(study, listed, exact=exact)
    if not exact:
        # The building next to a sexual offence may be its own.
        beside = listed["withheld"].loc[nearest.index].to_numpy()
        addresses = study.withholding.record_addresses.take(nearest["row"]).to_numpy(dtype=object, copy=True)
        addresses[beside] = study.withholding.record_places(nearest["row"][beside])
        nearest = nearest.assign(address=addresses, offence=study.withholding.offences(nearest["row"]).array)
    rows = disclose(nearest, _NEAREST_COLUMNS, exact=exact)
    offences = rewrite(rows["offence"], hide_units if exact else hide_house_numbers)
    return rows.assign(date=iso_days(rows["date"]), offence=offences).astype("str").add_prefix("nearest_record_")


def incident_rows(study: BuiltStudy, chosen: pd.DataFrame, *, exact: bool) -> pd.DataFrame:
    chosen = chosen.sort_values(["date_to", "id"])
    rows = disclose(chosen.assign(finding=chosen["status"].map(STATUS_LABELS)), _INCIDENT_COLUMNS, exact=exact)
    rows = rows.assign(**{name: iso_days(rows[name]) for name in ("date", "date_from", "date_to")})
    rows = rows.round({"record_probability": 3, "no_record_probability": 3})
    rows["source"] = rewrite(rows["source"], hide_units if exact else hide_in_name)
    if exact:
        rows["url"] = rewrite(rows["url"], hide_units)
        rows["articles"] = _lists([[hide_units(name) for name in names] for names in rows["articles"]], like=rows)
        rows["sentence"] = _sentences(study, chosen)
        signed = ([one.reviewer for one in study.reviewed.attached.get(row, ())] for row in chosen.index)
        rows["reviewers"] = _lists([[*dict.fromkeys(filter(None, names))] for names in signed], like=rows)
    else:
        houses = _houses(study, chosen)
        names = [[hide_in_name(name, own) for name in ids] for ids, own in zip(rows["articles"], houses, strict=True)]
        rows["articles"] = _lists(names, like=rows)
        rows["note"] = pd.array(list(map(hide_house_numbers, chosen["note"], houses)), dtype="str")
        rows["time"] = rows["time"].mask(chosen["withheld"])
    extra = other_columns(chosen, exact=exact)
    return rows.join(extra.rename(columns={name: f"{name} (news)" for name in extra if name.lower() in _TAKEN}))


def iso_days(days: pd.Series) -> pd.Series:
    return days.dt.strftime("%Y-%m-%d").astype("str")


def _lists(lists: list[list[str]], *, like: pd.DataFrame) -> pd.Series:
    return pd.Series(lists, index=like.index, dtype=object)


def _houses(study: BuiltStudy, chosen: pd.DataFrame) -> list[set[int]]:
    """For each incident, the house numbers in any of its stories or corrections."""
    of_article = study.articles()["house_numbers"].to_numpy()
    houses = [{int(number) for row in rows for number in of_article[row]} for rows in chosen["article_rows"]]
    for own, row in zip(houses, chosen.index.tolist(), strict=True):
        given = (parse_address(one.address) for one in study.reviewed.attached.get(row, ()) if one.address)
        own.update(one.number for one in given if one and one.number is not None and not one.is_block)
    return houses


def _sentences(study: BuiltStudy, chosen: pd.DataFrame) -> pd.Series:
    leads = study.results.table("mentions").take(chosen["lead_mention"]).set_axis(chosen.index).sort_values("article")
    spans = zip(leads["article"], leads["sentence_start"], leads["sentence_end"], strict=True)
    sentences = [hide_units(" ".join(study.article_text(article)[start:end].split())) for article, start, end in spans]
    return pd.Series(sentences, index=leads.index, dtype="str")


def comment_sheet(study: BuiltStudy, filters: Filters, *, exact: bool) -> pd.DataFrame:
    rows = unreported(study, filters, exact=exact)
    return rows.assign(
        reference=REFERENCE_PREFIX + rows["id"],
        date=rows["date_from"],
        last_possible_date=rows["date_to"].where(rows["date"].isna()),
        type=rows["type"].map(TYPE_LABELS).astype("str"),
        question=QUESTION,
        reply="",
    )[SHEET_COLUMNS]


def links(study: BuiltStudy, filters: Filters, *, exact: bool) -> pd.DataFrame:
    incidents = filters.apply(study.incidents())
    pairs = study.links()[study.links()["incident"].isin(incidents.index)]
    if not exact:
        pairs = _without_hidden_places(study, pairs, incidents)
        withheld = incidents["withheld"].loc[pairs["incident"]].to_numpy(dtype=bool)
        withheld = withheld | study.withholding.hides_hour(pairs["row"])
        pairs = pairs.assign(minutes_later=pairs["minutes_later"].mask(withheld))  # it would give back the hour
    held = incidents["record_rows"][incidents["status"] == MATCHED].map(lambda rows: rows[0])
    cases = study.results.records["case_number"].to_numpy()
    held_case = pd.Series(cases[held.to_numpy(dtype=int)], index=held.index).reindex(pairs["incident"])
    return pd.DataFrame(
        {
            "incident": incidents["id"].loc[pairs["incident"]].array,
            "record": study.results.records["id"].take(pairs["row"]).array,
            "linked": held_case.to_numpy() == cases[pairs["row"]],
            "place": pairs["place"].map({place.value: place.name.lower() for place in PlaceLevel}).array,
            # An exact distance from a known record would give away where on its block a house is.
            "metres": (pairs["metres"].round() if exact else pairs["metres"].round(-2)).array,
            "street_similarity": pairs["street_similarity"].round(2).array,
            "days_later": pairs["days_later"].array,
            "minutes_later": pairs["minutes_later"].array,
            "type": pairs["kind"].array,
            "odds": pairs["odds"].round(3).array,
            "probability": pairs["probability"].round(3).array,
        }
    )


def _without_hidden_places(study: BuiltStudy, pairs: pd.DataFrame, incidents: pd.DataFrame) -> pd.DataFrame:
    """The other records that were weighed for a hidden building are mostly its own, and their rows name it."""
    hides = study.withholding.hidden.touches(pairs)
    told = pairs[hides]
    unheld = [
        row not in rows for row, rows in zip(told["row"], incidents["record_rows"][told["incident"]], strict=True)
    ]
    measures = {name: pairs[name].mask(hides) for name in ("place", "metres", "street_similarity", "odds")}
    return pairs.assign(**measures).drop(index=told.index[np.array(unheld, dtype=bool)])


def police(study: BuiltStudy, filters: Filters, *, exact: bool) -> pd.DataFrame:
    return police_rows(study, filters.apply(study.records()), exact=exact)


def police_rows(study: BuiltStudy, chosen: pd.DataFrame, *, exact: bool) -> pd.DataFrame:
    stamps = pa.array(chosen["date"]).cast(pa.timestamp("s")).cast(pa.string())
    timed = chosen["has_time"] if exact else chosen["has_time"] & ~study.withholding.hides_hour(chosen.index)
    dates = pc.if_else(pa.array(timed), pc.replace_substring(stamps, " ", "T"), pc.utf8_slice_codeunits(stamps, 0, 10))
    in_news = study.cases()["in_news"].to_numpy()[chosen["case_number"]]
    rows = disclose(chosen.assign(date=pd.array(dates, dtype="str"), in_news=in_news), _POLICE_COLUMNS, exact=exact)
    # Some files describe the offence in free text.
    offences = rows["offence"] if exact else study.withholding.offences(chosen.index)
    offences = rewrite(offences, hide_units if exact else hide_house_numbers)
    return rows.assign(offence=offences, file=rewrite(rows["file"], hide_units if exact else hide_in_name))
