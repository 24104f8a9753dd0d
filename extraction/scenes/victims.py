"""The age and sex of a scene's victims, picked from all the people whom its story describes."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from extraction.article import Mention, Victim
from extraction.incident_types import SUBTYPES
from extraction.lexicon import any_of
from extraction.linear import Features, Linear
from extraction.model_files import model_path
from extraction.scenes.account import Account, Report
from extraction.scenes.document import concepts_of, pairs
from extraction.text import Span, lowered

FILE = "victims.npz"
CLASSES = ("other", "victim")

_SEXES = dict.fromkeys("man male boy father son brother husband boyfriend grandfather dad".split(), "m")
_SEXES |= dict.fromkeys("woman female girl mother daughter sister wife girlfriend grandmother mom lady".split(), "f")
_UNITS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen".split()
_NUMBERS = {word: number for number, word in enumerate([*_UNITS, "seventeen", "eighteen", "nineteen"], 1)}
_NOUN = any_of(_SEXES)
_LINKS = any_of("was is in and of to with who the a an his her by at on for from that shot when".split())
_BETWEEN = rf"(?:(?!{_LINKS}\b)[\w.-]++ )"
# It reads lower-case text.
_PERSON = re.compile(
    rf"(?<!\w)(?:(?P<years>\d\d?|(?<!-){any_of(_NUMBERS)})[ -]{{1,3}}"
    r"(?:(?:year|yr)s?[ -]{1,3}old|(?P<months>month[ -]old))"
    rf"(?:,? {_BETWEEN}{{0,3}}?(?P<after>{_NOUN})\b(?!'s))?"
    rf"|an? {_BETWEEN}{{0,3}}?(?P<alone>{_NOUN})\b(?!,? \(?(?:aged? )?\d\d?[,)])"
    rf"|(?P<before>[a-z]{{2,}}+)\.?(?:,| \(|,? aged?) ?(?:aged? )?(?P<age>\d\d?)"
    r"(?=[,);]|\.(?!\d)| (?:and|of|was)\b)(?!,\d))"
)
_END_OF_RANGE = re.compile(r"\d-? ?(?:-|to|and|or) ?$")
_SURNAME = re.compile(r"([A-Z][A-Za-z]{2,}),")
_NAME_AFTER = re.compile(r" [A-Z][a-z]+(?: [A-Z][a-z.]*)? ([A-Z][A-Za-z]+)")
_WORD_EDGE, _YEARS_OLD = re.compile(r"\b"), re.compile(r"[ -]+year[ -]old")
_SURE = 0.75
_REACH, _LOOK_BACK = 1500, 8  # characters
_AGED = re.compile(r"[ -]old\b")


class Person(NamedTuple):
    start: int
    end: int
    age: int | None
    sex: str | None


def people_in(text: str, start: int, end: int) -> Iterator[Person]:
    """As in "a woman", "a 23-year-old Marlow man" and "Pia Lorne, 23"."""
    offset = max(0, start - _LOOK_BACK)
    text, start, end = text[offset:end], start - offset, end - offset
    lower = lowered(text)
    while found := _PERSON.search(lower, start, end):
        if found["alone"] and _AGED.search(found[0]):  # the age comes next, and says more
            start = found.start() + 1
            continue
        start = found.end()
        if found["years"] and _END_OF_RANGE.search(text, max(0, found.start() - _LOOK_BACK), found.start()):
            continue
        written = found["years"] or found["age"]
        age = (_NUMBERS.get(written) or int(written)) // (12 if found["months"] else 1) if written else None
        noun = found["after"] or found["alone"] or found["before"] or ""
        yield Person(offset + found.start(), offset + start, age, _SEXES.get(noun))


def candidates(account: Account) -> list[Person]:
    report, place, setting = account
    start, end = report.bounds(setting.before.start)[0], report.bounds(max(account.sentences))[1]
    if setting.standing in ("only", "first") and place.start < _REACH:
        start = 0
    people = people_in(report.text, max(start, place.start - _REACH), min(end, place.end + _REACH))
    return [person for person in people if report.words(report.sentence_at(person.start))]


def victim_features(account: Account, person: Person, people: Sequence[Person], kind: str) -> Features:
    report, place, setting = account
    sentence = report.sentence_at(person.start)
    start, end = report.bounds(sentence)
    before = report.plain[max(start, person.start - 120) : person.start].split()[-10:]
    after = report.plain[person.end : min(end, person.end + 150)].split()[:14]
    told_before, told_after = concepts_of(before), concepts_of(after)
    last, first = "".join(told_before[-1:]), "".join(told_after[:1])
    left, right = ["start", "start", *before][-2:], [*after, "end", "end", "end"][:3]
    form = f"{'aged' if person.age is not None else 'ageless'} {person.sex}"
    side = max(-3, min(3, sentence - place.sentence))
    several = "one" if account.is_alone else "several"
    others = [other for other in report.neighbours(place) if not place.is_twin(other)]
    rival = max((other.role == "incident" for other in others if other.sentence == sentence), default=None)
    between = range(min(sentence, place.sentence) + 1, max(sentence, place.sentence) + 1)
    passed = {word for one in between for word in report.words(one)[:3]} if not account.is_alone else set()
    breaks = report.text.count("\n", *sorted((person.start, place.start))) > 0
    rank = min(2, sum(other.start < person.start and (other.age is None) == (person.age is None) for other in people))
    echoes = _echoes(report, person)
    echo_before = [word for at, _ in echoes for word in report.words_before(at, 3)]
    echo_after = [word for _, at in echoes for word in report.plain[at : at + 60].split()[:6]]
    return {
        "person": [
            form,
            f"{form} {kind}",
            f"rank {rank} {person.age is None}",
            f"age {min((person.age or 99) // 7, 9)}",
        ],
        "where": [
            f"{several} {side}",
            f"{several} {breaks} {side > 0}",
            f"rival {rival} {side == 0}",
            f"{setting.standing} {side < 0}",
        ],
        "beside": [
            f"left {left[1]}",
            f"left {' '.join(left)}",
            *(f"right {' '.join(right[:size])}" for size in (1, 2, 3)),
        ],
        "told": [
            f"last {last}",
            f"first {first}",
            f"{last} then {first}",
            f"{right[0]} then {first}",
            f"{last} by {left[1]}",
        ],
        "before": {*before[-5:], *told_before},
        "after": {*after[:8], *told_after},
        "pairs after": pairs(after[:8]),
        "sentence": {*report.words(sentence), *report.concepts(sentence)},
        "next": set(report.concepts(sentence + 1)),
        "echo before": {*echo_before, *concepts_of(echo_before)},
        "echo after": {*echo_after, *concepts_of(echo_after)},
        "passed": passed,
    }


def _echoes(report: Report, person: Person) -> list[Span]:
    """Where the story comes back to the person, by surname or by age."""
    written = report.text[person.start : person.end]
    name = _SURNAME.match(written) or _NAME_AFTER.match(report.text, person.end)
    if not name and person.age is None:
        return []
    start, end = max(0, person.start - _REACH), person.end + _REACH
    echoes = _whole_words(
        report.text, name[1] if name else str(person.age), start, end, _WORD_EDGE if name else _YEARS_OLD
    )
    return [echo for echo in echoes if not person.start <= echo[0] < person.end + 25]


def _whole_words(text: str, word: str, start: int, end: int, ending: re.Pattern[str]) -> Iterator[Span]:
    """Compiling a pattern for each surname would take far longer."""
    while (at := text.find(word, start, end)) >= 0:
        start = at + 1
        if _WORD_EDGE.match(text, at) and (rest := ending.match(text, at + len(word), end)):
            yield at, rest.end()


def distinct(people: Sequence[Person]) -> list[Victim]:
    """A story names one victim several times: "a man", then "the 23-year-old"."""
    ages = dict.fromkeys(person.age for person in people if person.age is not None)
    ageless = list(dict.fromkeys(person.sex for person in people if person.age is None))
    victims = []
    for age in ages:
        sexes: list[str | None] = list(
            dict.fromkeys(person.sex for person in people if person.age == age and person.sex)
        )
        sexes = sexes or (ageless if len(ages) == len(ageless) == 1 else [None])
        victims += [Victim(age, sex) for sex in sexes]
    known = {victim.sex for victim in victims}
    return victims + [Victim(None, sex) for sex in ageless if known.isdisjoint((sex, None))]


class VictimReader:
    def __init__(self, models: Path | None) -> None:
        self.model = Linear.load(model_path(models, FILE))

    def read(self, mentions: Sequence[Mention], accounts: Sequence[Account]) -> None:
        stories = [
            (mention, account, candidates(account))
            for mention, account in zip(mentions, accounts, strict=True)
            if mention.type in SUBTYPES
        ]
        features = (
            victim_features(account, person, people, mention.type or "")
            for mention, account, people in stories
            for person in people
        )
        shares = iter(self.model.probabilities(features)[:, 1].tolist())
        for mention, _, people in stories:
            mention.victims = distinct([person for person in people if next(shares) >= _SURE])
