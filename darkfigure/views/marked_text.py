"""Stories with their addresses and dates marked: an incident's passages, and a whole article as HTML or a table."""

from html import escape
from typing import NamedTuple

import pandas as pd

from darkfigure.exports.disclosure import disclose_row
from darkfigure.privacy import blank_units, hide_units
from darkfigure.study.built import BuiltStudy
from extraction.article import Article, Extraction, Mention
from extraction.dates.phrases import find_readings, publication_days
from extraction.incident_types import TYPE_LABELS
from extraction.text import tidy
from geo.maps.palette import MATCHED, NEWS, POLICE

_CONTEXT = 260  # characters on each side of the sentence


class MarkedPassage(NamedTuple):
    article: int  # its row
    headline: str
    byline: str
    url: str
    before: str
    sentence: tuple[str, str, str]  # up to the address, the address, and the rest
    after: str
    text: str  # the whole story


def passages(study: BuiltStudy, incident_id: str, *, most: int) -> list[MarkedPassage]:
    """One for each story, the lead first."""
    incident, mentions = study.incident(incident_id), study.results.table("mentions")
    scenes = mentions[mentions["incident"] == incident.name]
    scenes = scenes.iloc[(scenes.index != incident["lead_mention"]).argsort(kind="stable")]
    return [_passage(study, scene) for scene in scenes.drop_duplicates("article").head(most).to_dict("records")]


def _passage(study: BuiltStudy, scene: dict) -> MarkedPassage:
    article = disclose_row(study.articles().iloc[scene["article"]], exact=True)
    text = blank_units(study.article_text(scene["article"]))
    start, end = scene["start"], scene["end"]
    first, last = min(scene["sentence_start"], start), max(scene["sentence_end"], end)
    before, after = text[max(0, first - _CONTEXT) : first], text[last : last + _CONTEXT]
    parts = article["source"] or article["file"], article["published"]
    return MarkedPassage(
        article=scene["article"],
        headline=article["headline"],
        byline=hide_units(" · ".join(part for part in parts if isinstance(part, str) and part)),
        url=hide_units(article["url"]),
        before="… " + before.partition(" ")[2] if first > _CONTEXT else before,
        sentence=(text[first:start], text[start:end], text[end:last]),
        after=after.rpartition(" ")[0] + " …" if last + _CONTEXT < len(text) else after,
        text=text,
    )


ROLE_LABELS = {
    "incident": "Scene",
    "home": "Home",
    "arrest": "Arrest",
    "hospital": "Hospital",
    "court": "Court",
    "other": "Not a scene",
}
_KEY = {"Scene of an incident": NEWS, "Other address": POLICE, "Date phrase": MATCHED}


def marked_text(article: Article, extraction: Extraction) -> str:
    marks = [(m.start, m.end, NEWS if m.role == "incident" else POLICE, _badge(m)) for m in extraction.mentions]
    readings = find_readings(tidy(article.text), publication_days(article.published))
    for start, end in sorted({(reading.start, reading.end) for reading in readings}):
        if not any(mention.start < end and start < mention.end for mention in extraction.mentions):
            marks.append((start, end, MATCHED, ""))
    pieces: list[str] = []
    position = 0
    for start, end, colour, badge in sorted(marks):
        if start >= position:
            pieces += escape(article.text[position:start]), _mark(article.text[start:end], colour, badge)
            position = end
    key = " ".join(_mark(name, colour) for name, colour in _KEY.items())
    body = "".join(pieces) + escape(article.text[position:])
    return (
        f'<p style="font-size:.8rem">{key}</p>'
        f'<div class="marked-text" style="white-space:pre-wrap;overflow-wrap:anywhere;line-height:2">{body}</div>'
    )


def mention_table(extraction: Extraction) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Address": mention.text,
            "Role": ROLE_LABELS[mention.role],
            "Chance that it is a scene": f"{mention.scene_probability:.0%}",
            "Type": TYPE_LABELS.get(mention.type or ""),
            "Date": _when(mention),
            "Time": mention.time,
            "Town": mention.town,
        }
        for mention in extraction.mentions
    )


def topic_sentence(extraction: Extraction) -> str:
    if not extraction.english:
        return "The text is too short, or not in English, so its topics are not scored."

    def listed(topics: list[str]) -> str:
        return ", ".join(f"{TYPE_LABELS.get(name, name).lower()} ({extraction.scores[name]})" for name in topics)

    central = f"a specific incident: {listed(extraction.central)}" if extraction.central else "no specific incident"
    relevant = f" It also touches on: {listed(extraction.relevant)}." if extraction.relevant else ""
    return f"The text reports {central}.{relevant} Topic scores run from 0 to 1000."


def _when(mention: Mention) -> str | None:
    if mention.date or not (mention.date_from and mention.date_to):
        return mention.date.isoformat() if mention.date else None
    return f"{mention.date_from} to {mention.date_to}"


def _badge(mention: Mention) -> str:
    return " · ".join(filter(None, (ROLE_LABELS[mention.role], TYPE_LABELS.get(mention.type or ""), _when(mention))))


def _mark(text: str, colour: str, badge: str = "") -> str:
    style = f"background:{colour}38;border-bottom:2px solid {colour};color:inherit;border-radius:3px;padding:2px 4px"
    note = f' <small style="font-weight:600;font-size:.7rem">{escape(badge)}</small>' if badge else ""
    return f'<mark style="{style}">{escape(text)}{note}</mark>'
