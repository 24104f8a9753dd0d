"""What kind of incident happened at a scene."""

from collections.abc import Collection, Sequence
from itertools import chain
from math import prod
from pathlib import Path

from extraction.linear import Features, Linear
from extraction.model_files import model_path
from extraction.scenes.account import Account, accounts_of
from extraction.scenes.boilerplate import Boilerplate
from extraction.scenes.concepts import FATAL, manners_of
from extraction.scenes.details import DetailReader
from extraction.scenes.document import Document, Place, Setting, TaggedScene, concepts_of, pairs, setting_of, with_pairs
from extraction.scenes.victims import VictimReader

FILE = "types.npz"

# A passage that tells of several things is about the gravest.
_GRAVEST_FIRST = (
    *("sex", "kill", "murder", "dead", "rob", "demand", "stab", "shot", "maim", "burgle", "burn", "beat"),
    *("car theft", "steal", "fired", "threat", "carry", "crash", "damage", "vice"),
)
_TAKING = frozenset(["rob", "demand", "burgle", "car theft", "steal"])
_FORCE = frozenset(["stab", "shot", "beat", "threat"])
_SHARPNESS = 0.9  # in cross-validation the model is a little too sure of itself
_RANKS = {concept: rank for rank, concept in enumerate(_GRAVEST_FIRST)}


def type_features(account: Account) -> Features:
    document, place, setting = account
    if place.entry is not None:
        return entry_features(document, place, setting, document.heading(document.places[place.entry]))
    here = document.concepts(place.sentence)
    after = [document.concepts(sentence) for sentence in setting.after]
    following = list(chain.from_iterable(after))
    before = list(chain.from_iterable(map(document.concepts, setting.before)))
    close = _in_clause(document, place, setting) or here
    headline, offence = concepts_of(document.headline), document.offence(place)
    lead, standing = {*headline, *chain.from_iterable(map(document.concepts, document.lead))}, setting.standing
    own = {*close, *following, *before}
    parts = (close, after[0] if after else (), following, before, lead)
    top, top_next, top_after, top_before, top_lead = map(_gravest, parts)
    fate, fate_next, fate_after, fate_before, fate_lead = map(_outcome, parts)
    top_own, fate_own, top_headline = _gravest(own), _outcome(own), _gravest(headline)
    kind = "one" if standing == "only" else "several"
    facts = [
        f"nearest {top or top_next or top_before or top_after or top_lead}",
        f"here {top}",
        f"here {top} {fate}",
        f"here {top} {kind}",
        f"here {top} lead {top_lead} {kind}",
        f"here {top} after {top_after}",
        f"own {top_own} {fate_own} {kind}",
        f"gravest {top_own} here {top}",
        f"gravest {top_own} lead {top_lead}",
        f"lead {top_lead} {standing} {bool(top)}",
        f"{standing} here {fate} lead {fate_lead}",
        f"{kind} here {fate} next {fate_next}",
        f"{kind} here {fate} after {fate_after}",
        f"{kind} here {fate} after {fate_after} before {fate_before}",
        f"{standing} own {fate_own} lead {fate_lead}",
    ]
    first_after = next(filter(None, map(_outcome, after)), "")
    deaths = min(sum(map(document.concept_counts.__getitem__, FATAL)), 16).bit_length()
    facts += (f"fate {fate or first_after or fate_before} {kind}", f"fate {fate} then {first_after}")
    facts.append(f"deaths {deaths} {kind} {bool(fate or first_after)}")
    theme = document.theme
    facts += (f"theme {theme} {kind}", f"theme {theme} here {top}", f"theme {theme} {bool(top_own)}")
    if standing == "only":
        counts = document.concept_counts
        facts += (f"story {_gravest(counts)} {_outcome(counts)}", f"story of {theme} {_outcome(counts)}")
        facts.append(
            f"taking {_gravest(counts.keys() & _TAKING)} {_gravest(counts.keys() & _FORCE)} {'goods' in counts}"
        )
    if own.isdisjoint(("weapon", "fired", "shot")):
        facts.append("unarmed")
    if heading := document.heading(place) if standing != "only" else None:
        facts.append(f"heading {_gravest(concepts_of(heading))}")
    named = _gravest(concepts_of(offence))
    facts += (f"headline {top_headline} {kind}", f"headline {top_headline} {bool(top)}", f"offence {named}")
    # A notice names its offence once, in any of these.
    naming = [*offence, *(document.headline if account.is_alone else ()), *document.words(place.sentence)]
    told = [word for sentence in account.sentences for word in document.words(sentence)]
    manners = set(manners_of(told))
    facts.append(f"taken {'taken' in manners} {'entered' in manners} {top_own}")
    return {
        "naming": with_pairs(naming),
        "offence": {*offence, *concepts_of(offence)},
        "told": with_pairs(told),
        "manners": {f"{manner} {beside}" for manner in manners for beside in (kind, f"with {top}")},
        "facts": facts,
        "sentence": set(document.words(place.sentence)),
        "concepts": with_pairs(close),
        "after": with_pairs(following),
        f"own of {kind}": own,
        "any concepts": own,
        "twins": {concept for twin in setting.twins for concept in document.concepts(twin.sentence)},
        "lead": lead if standing == "only" or not top else (),
        "article": document.concept_counts if standing == "only" or not top_own else (),
    }


def with_twins(probabilities: Sequence[float], twins: Sequence[Sequence[float]]) -> Sequence[float]:
    """Mentions of one spot mostly tell of one incident, so each leans towards the others."""
    odds = list(probabilities)
    if twins:
        odds = [own**0.6 * prod(others) ** (0.4 / len(others)) for own, *others in zip(odds, *twins, strict=True)]
    odds = [share**_SHARPNESS for share in odds]
    total = sum(odds)
    return [share / total for share in odds]


def entry_features(document: Document, place: Place, setting: Setting, heading: Sequence[str]) -> Features:
    words = [word for sentence in (place.sentence, *setting.after[:2]) for word in document.words(sentence)]
    told = concepts_of(words)
    topic = " ".join(concepts_of(heading))
    return {
        "heading": {*heading, *pairs(heading), f"is {topic}"},
        "entry": with_pairs(words),
        "entry concepts": with_pairs(told),
        "any concepts": set(told),
        "facts": [] if heading else [f"nearest {_gravest(told)}", f"here {_gravest(told)}"],
        "heading and entry": {f"{topic}: {concept}" for concept in (*told, *pairs(told))},
    }


def _in_clause(document: Document, place: Place, setting: Setting) -> list[str]:
    """The concepts in this scene's part of a sentence that has others too."""
    sharing = [rival for rival in setting.rivals if rival.sentence == place.sentence]
    if not sharing:
        return []
    start, end = document.bounds_around(place)
    start = max([start, *(rival.end for rival in sharing if rival.end <= place.start)])
    end = place.end if sharing[-1].start > place.start else end
    found = concepts_of(document.plain[start:end].split())
    return found if _gravest(found) else []


def _gravest(concepts: Collection[str]) -> str:
    return _GRAVEST_FIRST[min(ranks)] if (ranks := [_RANKS[one] for one in concepts if one in _RANKS]) else ""


def _outcome(concepts: Collection[str]) -> str:
    """Whether the words tell of a death, of a survivor, of both or of neither."""
    survivor = next(filter(concepts.__contains__, ("survive", "hurt", "unhurt")), "")
    return survivor if FATAL.isdisjoint(concepts) else f"fatal {survivor}"


class TypeReader:
    def __init__(self, models: Path | None) -> None:
        self.model = Linear.load(model_path(models, FILE))
        self.boilerplate = Boilerplate(models)
        self.details, self.victims = DetailReader(models), VictimReader(models)

    def read(self, scenes: Sequence[TaggedScene]) -> None:
        accounts = list(accounts_of([(one.document, one.place, one.setting) for one in scenes], self.boilerplate))
        wanted = {id(account.place): account for account in accounts}
        for scene, account in zip(scenes, accounts, strict=True):
            for twin in scene.setting.twins:
                if id(twin) not in wanted:  # a named place's address
                    wanted[id(twin)] = Account(account.report, twin, setting_of(scene.document, twin))
        shares = self.model.probabilities(map(type_features, wanted.values())).tolist()
        shares_at = dict(zip(wanted, shares, strict=True))
        for mention, _, place, setting in scenes:
            pooled = with_twins(shares_at[id(place)], [shares_at[id(twin)] for twin in setting.twins])
            mention.type = self.model.classes[pooled.index(max(pooled))]
            mention.type_probability = round(max(pooled), 3)
            mention.death_probability = round(pooled[self.model.classes.index("homicide")], 3)
        for reader in (self.details, self.victims):
            reader.read([scene.mention for scene in scenes], accounts)
