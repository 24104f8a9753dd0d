"""Rebuild every shipped model from the corpus. The same inputs give the same files."""

import random
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from pathlib import Path

from extraction.addresses.spans import names_station
from extraction.addresses.taggers import fit_tagger, load_tagger
from extraction.addresses.windows import candidate_windows
from extraction.addresses.word_kinds import kind_of
from extraction.article import Article
from extraction.errors import ExtractionError
from extraction.labels import Label, Passage
from extraction.model_files import pack_words, save_arrays
from extraction.relevance import topics
from extraction.scenes.town import PLAIN_WORDS_FILE
from extraction.text import Span, tidy, tokenize
from extraction.thesis import entities
from extraction.thesis.classifiers import import_xgboost
from extraction.training.corpus import BLOTTERS, Story, distant_passages, read_corpus
from extraction.training.entity_model import fit_entities
from extraction.training.invented import invented_passages
from extraction.training.scene_models import fit_scene_models
from extraction.training.topic_models import fit_incident_types, judged_corpus
from extraction.training.vocabulary import plain_words

# The patterns read strings of word kinds.
_NAME = r"(?:T?[CUIoG](?:(?:-?[CUIoGd]|'){0,3})|n?no|[GdDW][CU]?)"
_ROUTE = r"(?:[dD]?(?:[CU]?RS?[nh]|H)[dD]?)"
_STREET = rf"(?:(?:[dD]?{_NAME}[STW]{{1,2}}|{_ROUTE})(?:D|d(?![CUGoF]))?)"
_BARE = rf"(?:[dD]?{_NAME})"
_CROSSING = rf"(?:{_BARE}a{_BARE}PD?|(?:{_STREET}|{_BARE})a{_STREET}|{_STREET}a{_BARE})"
_BLOCK = r"(?:(?:[nh][-ka])?[nh]-?b)"
_FORMS = (
    rf"(?<=\n)(?:{_STREET}|[CUGWdDTSoI']{{1,5}}),{_BLOCK}(?=[,.])",
    rf"(?<=\n)(?:{_CROSSING}|{_STREET}p{_STREET}|{_STREET})(?=,[cnm])",
    rf"{_BLOCK}f?(?:{_STREET}|{_BARE}s?)",
    rf"(?<=[pf])(?:{_CROSSING})",
    rf"(?<=[pf])[nh]{_STREET}",
    rf"(?<=[pqft]){_STREET}w(?:{_CROSSING})",
    rf"(?<=[pqft]){_STREET}p{_STREET}",
    rf"(?<=[pqfkitl]){_STREET}",
)
_ADDRESS = re.compile(rf"(?:{'|'.join(_FORMS)})(?![CUGISTWPodD'-]|[apw][CUodDTRH])")
_SURE = re.compile(r"[STbRHPa]")
_DOUBT = re.compile(r"[SHb]|[CUo][TWsP]|R[nh]|[pf][CUod]+a[CUod]|q[CUodD]|oa|[nh][dD]|p[nh][CU]")
_STREET_WORD = re.compile(r"\b([A-Z]\w+) (?:St|Ave|R(?:oa)?d|Dr|B\w*l\w*d|Lane|Way|Pl|Court|\w+way)|block of (\w+)")
_BARE_NAME = re.compile(r"(?<=q)[CU]+(?![CUSTWPs])|(?<=[pf])[CU]+a[CU]+(?![CUSTWPs])")
_LAW_COURT = re.compile(r"GW")


def street_words(articles: Iterable[Article]) -> set[str]:
    """The words that stand before a suffix or after "block of" anywhere."""
    return {word for article in articles for found in _STREET_WORD.findall(article.text) for word in found}


def plain_passages(article: Article, streets: Set[str]) -> Iterator[Passage]:
    """Each window, or line of a long one, in which the rules account for every cue.

    "On Facebook" is accounted for, as no address, because the word is not among `streets`.
    """
    text = tidy(article.text)
    for window in candidate_windows(text):
        for start, end in _lines(text, *window):
            tokens = tokenize(text, start, end)
            words = [text[slice(*token)] for token in tokens]
            kinds = "".join(map(kind_of, words))
            found = [match for match in _ADDRESS.finditer(kinds) if _is_sure(match)]
            if any(names_station(match[0], text[tokens[match.end() - 1][1] : end]) for match in found):
                continue
            rest = kinds
            for match in found:
                rest = rest[: match.start()] + "#" * len(match[0]) + rest[match.end() :]
            for match in _BARE_NAME.finditer(rest):
                if streets.isdisjoint(words[match.start() : match.end()]):
                    rest = rest[: match.start()] + "l" * len(match[0]) + rest[match.end() :]
            if not _DOUBT.search(_LAW_COURT.sub("", rest)) and not re.search("#[,a]+#|[CUnh]#", rest):
                labels = tuple(Label(tokens[match.start()][0], tokens[match.end() - 1][1]) for match in found)
                yield Passage(article, start, end, labels, distant=True)


def _is_sure(match: re.Match[str]) -> bool:
    opens_line = match.string[match.start() - 1] == "\n"
    return bool(_SURE.search(match[0])) or (not _LAW_COURT.search(match[0]) and (opens_line or match[0][0] in "nh"))


def _lines(text: str, start: int, end: int) -> Iterator[Span]:
    """A blotter can be one unbroken window: cut it just before the end of each line."""
    while end - start > 300 and (line_end := text.find("\n", start + 60, end)) > 0:
        cut = text.rfind(" ", start + 1, line_end)
        cut = cut if cut > 0 else line_end
        yield start, cut
        start = cut
    yield start, end


# Windows labelled by rule, from each file. They are all easy, so more would drown the hard ones.
_PLAIN_WINDOWS = {"shootings.jsonl": 3000, "gothamist.jsonl": 1500, "madison.jsonl": 800, BLOTTERS: 2000}
_PLAIN_WINDOWS |= {"chicago_geostrings.txt": 800}


def rebuild_models(corpus: Path, labels: Path, folder: Path) -> dict[str, int]:
    """Write the address, role, type, day and town models. Returns the number of labels behind the last four."""
    return fit_on_corpus(*read_corpus(corpus, labels), folder)


def fit_on_corpus(stories: Sequence[Story], passages: Sequence[Passage], folder: Path) -> dict[str, int]:
    fit_addresses(stories, passages, folder)
    return fit_scenes(stories, passages, folder)


def fit_addresses(stories: Sequence[Story], passages: Sequence[Passage], folder: Path) -> None:
    unread = _unread(stories, passages)
    streets = street_words(story.article for story in stories)
    plain: list[Passage] = []
    for source, count in _PLAIN_WINDOWS.items():
        found = [
            passage for story in unread if story.source == source for passage in plain_passages(story.article, streets)
        ]
        plain += random.Random(0).sample(found, min(count, len(found)))
    fit_tagger("crf", [*passages, *invented_passages(), *plain], folder)


def fit_scenes(stories: Sequence[Story], passages: Sequence[Passage], folder: Path) -> dict[str, int]:
    save_arrays(folder / PLAIN_WORDS_FILE, {"words": pack_words(plain_words(story.article for story in stories))})
    tagger = load_tagger("crf", folder)
    # A blotter is labelled only in part, and its other entries are other incidents.
    stretches: dict[str, list[range]] = {}
    for passage in passages:
        stretches.setdefault(passage.article.id, []).append(range(passage.start, passage.end))
    unread = [story for story in stories if story.source == BLOTTERS or story.article.id not in stretches]
    distant = [
        passage
        for passage in distant_passages(unread, tagger)
        if not any(passage.start in stretch for stretch in stretches.get(passage.article.id, ()))
    ]
    return fit_scene_models([*passages, *invented_passages(), *distant], folder, tagger=tagger)


def _unread(stories: Sequence[Story], passages: Sequence[Passage]) -> list[Story]:
    labelled = {passage.article.id for passage in passages}
    return [story for story in stories if story.article.id not in labelled]


UNLABELLED_ARTICLES = 1000  # as in the thesis

# The thesis's features hold no word, so its taggers soon stop gaining from more labels, and they are slow to fit.
_ONE_STORY_IN = 5


def rebuild_everything(corpus: Path, labels: Path, folder: Path, *, progress: Callable[[str], object]) -> None:
    if not (labels / "topics").is_dir():
        raise ExtractionError(f"{labels} is not the project's folder of labels. Give its data/labels with --labels.")
    import_xgboost()  # to refuse now rather than after minutes of work
    stories, passages = read_corpus(corpus, labels)
    progress("addresses, roles, types, days and towns")
    rebuild_models(corpus, labels, folder)
    progress("topics")
    judged = judged_corpus(corpus, labels, stories, passages)
    fit_incident_types(judged).model.save(folder / topics.FILE)
    rebuild_thesis(stories, passages, labels, folder, progress=progress)


def rebuild_thesis(
    stories: Sequence[Story],
    passages: Sequence[Passage],
    labels: Path,
    folder: Path,
    *,
    progress: Callable[[str], object],
) -> None:
    progress("entities")
    articles = {item.article.id: item.article for items in (stories, passages) for item in items}
    fit_entities(labels, articles).save(folder / entities.FILE)
    labelled = thesis_passages(stories, passages)
    for name in ("thesis_crf", "xgboost", "xgboost_pca"):
        progress(name)
        fit_tagger(name, labelled, folder)
    progress("self_trained")
    fit_tagger("self_trained", [*labelled, *as_unlabelled(unlabelled_articles(stories))], folder)


def thesis_passages(stories: Sequence[Story], passages: Sequence[Passage]) -> list[Passage]:
    """All of the thesis's own two papers, and a share of the other stories."""
    left_out = {story.article.id for story in stories if zlib.crc32(story.article.id.encode()) % _ONE_STORY_IN}
    return [passage for passage in passages if passage.article.id not in left_out]


def unlabelled_articles(stories: Sequence[Story]) -> list[Article]:
    articles = [story.article for story in stories if story.source != BLOTTERS]
    return random.Random(0).sample(articles, min(len(articles), UNLABELLED_ARTICLES))


def as_unlabelled(articles: Sequence[Article]) -> list[Passage]:
    """Passages of no length: the whole of each article lies outside them."""
    return [Passage(article, 0, 0, ()) for article in articles]
