"""Read the scene at a place that a person has marked, which the extractor missed or took for no scene."""

from collections.abc import Sequence

from extraction.article import Article, Mention
from extraction.scenes.describe import SceneModels
from extraction.scenes.document import Document
from extraction.text import Span, tidy


def read_marked_scenes(
    models: SceneModels, article: Article, *, addresses: Sequence[Span], names: Sequence[Span]
) -> dict[Span, Mention]:
    """Every span is taken as a scene. Give all of the story's, so that each is read in its own part of it."""
    document = Document(article, tidy(article.text), sorted(addresses)).with_names(names)
    for place in document.places:
        place.role, place.scene_probability = "incident", 1.0
    [mentions] = models.mentions([document], [document.places])
    return {(mention.start, mention.end): mention for mention in mentions}
