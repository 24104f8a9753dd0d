import datetime as dt
import random

import numpy as np
import pytest

from extraction.addresses.crf_fit import Swapper, TaggedText, crfsuite_items, fit_crf
from extraction.addresses.taggers import load_tagger
from extraction.addresses.windows import TokenTable, Window
from extraction.article import Article
from extraction.errors import ExtractionError
from extraction.extractor import Extractor
from extraction.labels import Passage
from extraction.training.corpus import ArchivedIncident, Story
from extraction.training.distant_labels import distant_passages, plain_passages
from extraction.training.invented import invented_passages
from extraction.training.linear_fit import Case, fit_linear
from extraction.training.scene_models import fit_models
from extraction.vocabulary import likely_names, unlisted_words


@pytest.fixture(scope="module")
def passages():
    return list(invented_passages())[:130]


def test_our_decoder_agrees_with_crfsuite(passages, tmp_path):
    crf = fit_crf(passages[:60], tmp_path / "addresses.npz")
    tagger = load_tagger("crf", tmp_path)
    table = TokenTable([Window(n, passage.article.text) for n, passage in enumerate(passages[60:])], tagger.vocabulary)
    tags = tagger.tag(table)
    assert tags == ["".join(crf.predict_single(items)) for items in crfsuite_items(table)]
    assert set("".join(tags)) == set("OBIE")


def test_fitting_is_repeatable_and_gives_working_models(passages, tmp_path):
    written = [fit_models(passages, tmp_path / name) for name in "ab"]
    assert {"roles.npz", "types.npz"} <= written[0].keys()
    assert "towns.npz" not in written[0]
    assert all(path.read_bytes() == (tmp_path / "b" / path.name).read_bytes() for path in (tmp_path / "a").iterdir())
    text = "A man was shot dead Monday in the 300 block of Pell Road."
    (mention,) = Extractor.load(tmp_path / "a").extract([Article("a", "", "2016-08-02", text)])[0].mentions
    assert (mention.text, mention.type, mention.date) == ("300 block of Pell Road", "homicide", dt.date(2016, 8, 1))


def test_labels_with_no_address_are_refused(tmp_path):
    with pytest.raises(ExtractionError, match="no address"):
        fit_models([Passage(Article("a", "", None, "Nothing here."), 0, 13, ())], tmp_path)


def test_the_linear_fit_recovers_a_frequency_and_drops_names():
    cases = [Case(str(n), [{"words": ["shot", "pell"]}], [n % 4 > 0, n % 4 == 0]) for n in range(400)]
    model = fit_linear(cases, ["yes", "no"], rare={"pell"}, penalty=0.01)
    assert np.allclose(model.probabilities([{"words": ["shot"]}]), [[0.75, 0.25]], atol=0.01)
    assert list(model.rows["words"]) == ["shot"]


def test_words_seen_only_with_a_capital_are_names():
    articles = [Article(str(n), "", None, "Officers and other officers met" + " Pell" * (n < 3)) for n in range(20)]
    assert likely_names(articles) == {"pell"}


def test_names_in_links_and_frequent_names_are_not_stored():
    articles = [Article(str(n), "", None, f"and then Pell wrote to ospell@paper {n}") for n in range(20)]
    assert unlisted_words(articles) == {"pell", "ospell", "paper"}


def test_swapping_changes_only_the_address():
    example = TaggedText("shot in the 400 block of North Pell Street at noon", [(12, 42)])
    swapper = Swapper([example, TaggedText("Osprey Road", [(0, 11)])], random.Random(0))
    copies = [swapper.alter(example) for _ in range(30)]
    assert {(text[:start], text[end:]) for text, [(start, end)] in copies} == {("shot in the ", " at noon")}
    assert len({copy.text for copy in copies}) > 10


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("He was shot in the 400 block of Pell Street on Monday.", [["400 block of Pell Street"]]),
        ("He wrote on Facebook about it.", [[]]),
        ("He was shot on Pell that night.", []),
    ],
)
def test_the_grammar_labels_only_what_is_beyond_doubt(text, wanted):
    found = plain_passages(Article("a", "", None, text), {"Pell"})
    assert [[text[label.start : label.end] for label in passage.labels] for passage in found] == wanted


def test_a_database_row_labels_only_its_own_address():
    text = (
        "A man, 30, of the 900 block of Osprey Road, was shot in the 400 block of Pell Street. He ran to Fenner Lane."
    )
    story = Story(
        "shootings.jsonl",
        Article("a", "", None, text),
        ArchivedIncident(date="May 2, 2016", address="412 Pell St", killed=1),
    )
    labels = [passage.labels[0] for passage in distant_passages([story], load_tagger("crf"))]
    assert [(label.role, label.types) for label in labels] == [("home", None), ("incident", ("homicide",))]
    assert labels[1].date == "2016-05-02"


def test_a_surname_with_an_apostrophe_is_not_stored():
    articles = [Article(str(n), "", None, f"At {n} o'clock Mr. O’Quillan left, and so on.") for n in range(5)]
    assert {"o'quillan", "o'clock"} & unlisted_words(articles) == {"o'quillan"}
