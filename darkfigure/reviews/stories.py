"""The passages that tell of an incident, cut so that the sentence and its address can be highlighted."""

from typing import NamedTuple

from darkfigure.privacy import blank_units, hide_units
from darkfigure.study import Study

_CONTEXT = 260  # characters on each side of the sentence


class Passage(NamedTuple):
    headline: str
    byline: str
    url: str
    before: str
    sentence: tuple[str, str, str]  # up to the address, the address, and the rest
    after: str
    text: str  # the whole story


def passages(study: Study, incident_id: str, *, most: int) -> list[Passage]:
    """One for each story, the lead first."""
    incident, mentions = study.incident(incident_id), study.results.table("mentions")
    scenes = mentions[mentions["incident"] == incident.name]
    scenes = scenes.iloc[(scenes.index != incident["lead_mention"]).argsort(kind="stable")]
    return [_passage(study, scene) for scene in scenes.drop_duplicates("article").head(most).to_dict("records")]


def _passage(study: Study, scene: dict) -> Passage:
    article = study.articles().iloc[scene["article"]]
    text = blank_units(study.article_text(scene["article"]))
    start, end = scene["start"], scene["end"]
    first, last = min(scene["sentence_start"], start), max(scene["sentence_end"], end)
    before, after = text[max(0, first - _CONTEXT) : first], text[last : last + _CONTEXT]
    parts = article["source"] or article["file"], article["published"]
    return Passage(
        headline=article["exact_headline"],
        byline=hide_units(" · ".join(part for part in parts if isinstance(part, str) and part)),
        url=hide_units(article["exact_url"]),
        before="… " + before.partition(" ")[2] if first > _CONTEXT else before,
        sentence=(text[first:start], text[start:end], text[end:last]),
        after=after.rpartition(" ")[0] + " …" if last + _CONTEXT < len(text) else after,
        text=text,
    )
