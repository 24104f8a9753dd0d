"""Score the decision of whether a scene is a crime, on sources that its models have not seen.

python -m benchmarks.accuracy.events CORPUS

It needs the `encoder` extra, and about a quarter of an hour of one core.
"""

import tempfile
import zlib
from pathlib import Path

import numpy as np
import typer

from extraction.scenes import event
from extraction.training.event_encoder import fit_encoder
from extraction.training.event_labels import EventLabel, event_labels
from extraction.training.event_model import fit_events

_UNSEEN = {"madison": "Madison police releases", "cavalier": "the campus paper", "w0": "Berkeley", "w1": "Berkeley"}


def held_out_as(label: EventLabel) -> str | None:
    """Three whole sources, a third of the invented patterns with all their copies, and an eighth of other articles."""
    name = label.article.id
    if label.is_invented:
        return None if zlib.crc32(name.rpartition("-")[0].encode()) % 3 else "unseen invented patterns"
    source = next((source for start, source in _UNSEEN.items() if name.startswith(start)), None)
    return source or (None if zlib.crc32(name.encode()) % 8 else "other articles of seen sources")


def main(corpus: Path, labels: Path = Path("data/labels")) -> None:
    found = event_labels(corpus, labels)
    training = [label for label in found if not held_out_as(label)]
    with tempfile.TemporaryDirectory() as folder:
        fit_events(training).save(Path(folder, event.FILE))
        fit_encoder(training, Path(folder, event.ENCODER_FILE))
        reader = event.EventReader(Path(folder))
        for source in sorted(set(filter(None, map(held_out_as, found)))):
            tests = [label for label in found if held_out_as(label) == source]
            excerpts = [label.excerpt for label in tests]
            scores = reader.model.scores(map(event.event_features, excerpts))
            print(f"{source}: the encoder reads {event.is_doubtful(scores, excerpts).mean():.0%}")
            _show("linear", tests, event.shares_of(scores))
            _show("with encoder", tests, reader.probabilities(excerpts, [label.article.id for label in tests]))


def _show(name: str, labels: list[EventLabel], shares: np.ndarray) -> None:
    """A crash with a drunken driver is counted with neither the crimes nor the rest."""
    chance = shares[:, : len(event.CRIMES)].sum(axis=1)
    crime = np.array([event.CRIMES.keys() >= {*one.readings} != {"accidental_crime"} for one in labels])
    other = np.array([event.CRIMES.keys().isdisjoint(one.readings) for one in labels])
    kept = chance >= event.LEAST_FOR_A_CRIME
    print(
        f"  {name:13} crimes set aside {(crime & ~kept).sum()}/{crime.sum()},",
        f"others kept {(other & kept).sum()}/{other.sum()},",
        f"Brier score {((chance - crime) ** 2)[crime | other].mean():.3f}",
    )


if __name__ == "__main__":
    typer.run(main)
