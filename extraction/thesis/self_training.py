"""Self-training on unlabelled sentences: the algorithm of Liao and Veeramachaneni, as in the thesis's Table 6."""

from collections.abc import Callable, Sequence

from extraction.thesis.features import Sentence
from extraction.thesis.sentences import ADDRESS_FREE, sample_sentences
from extraction.thesis.tagger import StoredModel, tag_sentences

PARTITIONS = 40
THRESHOLD = 0.6


def self_train(
    fit: Callable[[Sequence[Sentence]], StoredModel],
    labelled: Sequence[Sentence],
    unlabelled: Sequence[Sentence],
    *,
    address_free: float = ADDRESS_FREE,
    partitions: int = PARTITIONS,
    threshold: float = THRESHOLD,
) -> StoredModel:
    """Tag each partition in turn, add the sentences whose every tag is surer than `threshold`, and fit again."""
    known = sample_sentences(labelled, address_free)
    model = fit(known)
    for number in range(partitions):
        part = unlabelled[number::partitions]
        tagged = zip(part, tag_sentences(model, part), strict=True)
        sure = [sentence._replace(tags=tags) for sentence, (tags, sureness) in tagged if sureness > threshold]
        if added := sample_sentences(sure, address_free):
            known += added
            model = fit(known)
    return model
