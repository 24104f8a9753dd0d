"""Fit the models of what kind of crime happened at a scene, how it was done and to whom."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from extraction.incident_types import INCIDENT_TYPES, SUBTYPES
from extraction.scenes import details, scene_type, victims
from extraction.scenes.account import Account, accounts_of
from extraction.scenes.boilerplate import Boilerplate
from extraction.scenes.document import Document, Place, setting_of
from extraction.text import tidy
from extraction.training.boilerplate_model import fit_boilerplate
from extraction.training.corpus import read_more_articles
from extraction.training.detail_labels import DetailLabel, DetailPassage, read_detail_labels
from extraction.training.invented_alerts import invented_alerts, invented_reports
from extraction.training.linear_fit import Case
from extraction.training.scene_labels import SceneLabels

_DISTANT_WEIGHT = 0.15
_INVENTED_WEIGHT = 0.4
_TYPE_SCALES = {"facts": 1.3, "heading": 2.0, "entry": 0.5, "concepts": 0.5, "any concepts": 0.6, "sentence": 0.3}
_TYPE_SCALES |= dict.fromkeys(["after", "own of one", "own of several", "twins", "lead", "article"], 0.4)
_TYPE_SCALES |= {"naming": 0.5, "told": 0.25, "manners": 0.6}
# Shootings are most of the corpus and would otherwise draw in every story that names a gun.
_SHOOTING_TYPES = ("homicide", "assault", "weapons")
_OTHER_TYPES_WEIGHT = 2.5
_DETAIL_SCALES = {"together": 0.4, "nearest": 0.6, "concepts": 0.2, "words": 0.15}
_VICTIM_SCALES = {"before": 0.6, "after": 0.6, "pairs after": 0.5, "sentence": 0.3, "next": 0.4}
_VICTIM_SCALES |= dict.fromkeys(["echo before", "echo after", "passed"], 0.6)

Detailed = tuple[Account, DetailLabel, DetailPassage]


def fit_types(labelled: SceneLabels) -> dict[str, int]:
    """The details have labels only in the project's own corpus, so a user's models share the shipped ones."""
    if not (labelled.corpus and labelled.labels):
        return fit_typed(labelled, [])
    written = fit_boilerplate(labelled, read_more_articles(labelled.corpus, labelled.labels))
    detailed = project_details(labelled)
    labelled = replace(labelled, documents=[*labelled.documents, *(account.report for account, *_ in detailed)])
    return written | fit_typed(labelled, detailed)


def project_details(labelled: SceneLabels) -> list[Detailed]:
    if not (labelled.corpus and labelled.labels):
        return []
    more = read_more_articles(labelled.corpus, labelled.labels)
    articles = {one.id: one for one in (*more.values(), *(document.article for document in labelled.documents))}
    passages = [
        *read_detail_labels(labelled.labels, articles),
        *invented_alerts(with_footers=True),
        *invented_reports(),
    ]
    return detailed_scenes(labelled, passages)


def fit_typed(labelled: SceneLabels, detailed: Sequence[Detailed]) -> dict[str, int]:
    cases = type_cases(labelled, detailed)
    written = labelled.fit(scene_type.FILE, cases, INCIDENT_TYPES, penalty=2.5, scales=_TYPE_SCALES)
    return written | _fit_details(labelled, detailed)


def _fit_details(labelled: SceneLabels, detailed: Sequence[Detailed]) -> dict[str, int]:
    return {
        **labelled.fit(
            details.MEANS_FILE, means_cases(detailed), list(details.MEANS), penalty=0.4, scales=_DETAIL_SCALES
        ),
        **labelled.fit(details.ACTS_FILE, act_cases(detailed), details.ACTS, penalty=0.4, scales=_DETAIL_SCALES),
        **labelled.fit(victims.FILE, victim_cases(detailed), victims.CLASSES, penalty=1.0, scales=_VICTIM_SCALES),
    }


def detailed_scenes(labelled: SceneLabels, passages: Iterable[DetailPassage]) -> list[Detailed]:
    """A story of the corpus keeps its document, in which its other scenes are known."""
    known = {(document.article.id, place.start): (document, place) for document, place, _, _ in labelled.scenes}
    scenes, labels = [], []
    for passage in passages:
        article = passage.article
        own = Document(article, tidy(article.text), [(label.start, label.end) for label in passage.labels])
        for place, label in zip(own.places, passage.labels, strict=True):
            place.role = "incident"
            scenes.append(known.get((article.id, label.start), (own, place)))
            labels.append((label, passage))
    return [(account, *rest) for account, rest in zip(_accounts(labelled, scenes), labels, strict=True)]


def _accounts(labelled: SceneLabels, scenes: Iterable[tuple[Document, Place]]) -> Iterator[Account]:
    return accounts_of([(*scene, setting_of(*scene)) for scene in scenes], Boilerplate(labelled.folder))


def type_cases(labelled: SceneLabels, detailed: Sequence[Detailed]) -> Iterator[Case]:
    typed = [scene for scene in labelled.scenes if scene[2].types]
    accounts = _accounts(labelled, (scene[:2] for scene in typed))
    for account, (document, place, label, distant) in zip(accounts, typed, strict=True):
        rows = [scene_type.type_features(account)]
        if place.is_entry and distant and place.index % 4 == 0:  # so that an entry with no heading can be read too
            rows = [scene_type.entry_features(*account, [])]
        # Half the weight goes to the best type and half to any that is acceptable; but a killing is always one.
        types = label.types or ()
        types = ("homicide",) if types[0] == "homicide" else types
        boost = 1.0 if place.is_entry or types[0] in _SHOOTING_TYPES else _OTHER_TYPES_WEIGHT
        for accepted in (types if distant else types[:1], types):
            right = [name in accepted for name in INCIDENT_TYPES]
            yield Case(document.article.id, rows, right, boost * (_DISTANT_WEIGHT if distant else 1.0) / 2)
    stories = {document.article.id for document, *_ in typed}
    for account, detail, passage in detailed:
        if passage.article.id not in stories:
            right = [name in detail.types for name in INCIDENT_TYPES]
            yield Case(passage.article.id, [scene_type.type_features(account)], right, _weight(passage))


def means_cases(detailed: Sequence[Detailed]) -> Iterator[Case]:
    for account, label, passage in detailed:
        if label.means and label.types[0] in details.VIOLENT_TYPES:
            rows = [details.detail_features(account, label.types[0])]
            yield Case(passage.article.id, rows, [name == label.means for name in details.MEANS], _weight(passage))


def act_cases(detailed: Sequence[Detailed]) -> Iterator[Case]:
    for account, label, passage in detailed:
        if label.act and label.types[0] in ("sexual", "robbery"):
            rows = [details.detail_features(account, label.types[0])]
            yield Case(passage.article.id, rows, [name == label.act for name in details.ACTS], _weight(passage))


def victim_cases(detailed: Sequence[Detailed]) -> Iterator[Case]:
    for account, label, passage in detailed:
        if label.victims is not None and label.types[0] in SUBTYPES:
            people = victims.candidates(account)
            for person in people:
                if passage.start <= person.start < passage.end:
                    is_victim = any(start < person.end and person.start < end for start, end in label.victims)
                    rows = [victims.victim_features(account, person, people, label.types[0])]
                    yield Case(passage.article.id, rows, [not is_victim, is_victim], _weight(passage))


def _weight(passage: DetailPassage) -> float:
    return _INVENTED_WEIGHT if passage.invented else 1.0
