import numpy as np
import pytest

from extraction.encoder import Encoder, WordPieces, save_encoder
from extraction.errors import ExtractionError
from extraction.model_files import SHIPPED
from extraction.scenes.event import ENCODER_FILE, LONGEST_EXCERPT, Excerpt, excerpt_pieces


def test_a_word_is_cut_into_its_longest_pieces():
    pieces = WordPieces(["car", "carjack", "##ed", "##jack", "cafe", "!"])
    assert pieces("Carjacked 車 Café!") == [1, 2, 4, 5]


def test_a_long_excerpt_is_cut_around_its_place():
    pieces = Encoder(SHIPPED / ENCODER_FILE).pieces
    filler = "and so on " * 200
    found = excerpt_pieces(Excerpt(filler, filler, filler, f"{filler} robbed at @ today", filler, False), pieces)
    assert len(found) == LONGEST_EXCERPT
    assert set(pieces("robbed @ today")) <= set(found)


def test_a_damaged_encoder_is_named(tmp_path):
    save_encoder(tmp_path / ENCODER_FILE, ["a"], {"head.bias": np.zeros(2)})
    with pytest.raises(ExtractionError, match="not a model"):
        Encoder(tmp_path / ENCODER_FILE)
