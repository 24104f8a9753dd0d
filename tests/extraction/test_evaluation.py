import pytest

from extraction.addresses.taggers import tagger_names
from extraction.article import Article, Extraction, Mention
from extraction.evaluation import WHOLE_ADDRESS, Counts, TopicResult, score_addresses, score_scenes, shipped_evaluations
from extraction.labels import Label, Passage

TEXT = "At 12 Alder St. and then Birch Road too"
LABELS = (Label(3, 15, "incident", ("theft", "burglary"), "2024-01-02"), Label(25, 35, "other"))
PASSAGE = Passage(Article("a", "", None, TEXT), 0, len(TEXT), LABELS)


def test_a_partial_address_earns_tags_but_not_the_whole():
    counts = score_addresses([[(6, 15), (25, 35)]], [PASSAGE])
    assert counts[WHOLE_ADDRESS] == Counts(1, 2, 2)
    assert [counts[tag] for tag in "BIEO"] == [Counts(1, 2, 2), Counts(0, 0, 1), Counts(2, 2, 2), Counts(4, 5, 4)]


def test_a_closing_full_stop_does_not_count():
    assert score_addresses([[(3, 14), (25, 35)]], [PASSAGE])[WHOLE_ADDRESS].f1 == 1


def test_addresses_outside_the_labelled_stretch_are_not_judged():
    passage = Passage(PASSAGE.article, 0, 15, LABELS[:1])
    assert score_addresses([[(3, 15), (25, 35)]], [passage])[WHOLE_ADDRESS] == Counts(1, 1, 1)


def test_scenes_need_the_role_and_take_any_accepted_type():
    common = {"text": "", "sentence_start": 0, "sentence_end": 1, "role": "incident", "scene_probability": 1}
    mentions = [
        Mention(start=3, end=15, type="burglary", date="2024-01-03", **common),
        Mention(start=25, end=35, **common),
    ]
    assert score_scenes([Extraction(mentions=mentions, central=[], scores={})], [PASSAGE]) == {
        "scene": Counts(1, 2, 1),
        "type right": Counts(1, 1, 1),
        "day right": Counts(0, 1, 1),
    }


@pytest.mark.parametrize(
    ("counts", "utility"),
    [(Counts(4, 4, 4), 1), (Counts(0, 0, 4), 1 / 3), (Counts(0, 50, 4), 0), (Counts(3, 5, 4), 2 / 3)],
)
def test_scaled_utility(counts, utility):
    assert counts.scaled_utility == pytest.approx(utility)


def test_counts_by_cutoff_and_by_rank():
    result = TopicResult(500, [100, 900, 500, 500], [True, True, True, False])
    assert result.at(500) == Counts(2, 3, 3)
    assert [counts.right for counts in result.by_rank()] == [1, 1, 2, 3]


def test_the_shipped_figures_cover_every_tagger():
    assert {tuple(evaluation.taggers) for evaluation in shipped_evaluations()} == {tuple(tagger_names())}
