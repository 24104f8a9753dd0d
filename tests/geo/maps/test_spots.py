import numpy as np
import pandas as pd

from geo.maps.html import map_body
from geo.maps.layers import MAX_SPOTS, MapView, Panel, Points, gather


def points(rows):
    return Points("Records", pd.DataFrame(rows), colour="#000", detail="kind")


def test_rows_at_one_spot_become_one_point_with_their_commonest_details_first():
    spots = gather(
        points(
            {
                "longitude": [-87.1, -87.1, -87.1, 20.0, np.nan],
                "latitude": [-33.2, -33.2, -33.2, 5.0, np.nan],
                "address": ["Quill St"] * 3 + [None, "Nowhere"],
                "kind": ["Arson", "Theft", "Theft", None, "Theft"],
            }
        )
    )
    assert (spots.x.tolist(), spots.y.tolist()) == ([-8_710_000, 2_000_000], [-3_320_000, 500_000])
    assert (spots.counts.tolist(), spots.titles) == ([3, 1], ["Quill St", ""])
    assert [spots.details[code] for code in spots.detail_codes] == ["Theft", "Arson"]
    assert spots.detail_counts.tolist() == [2, 1]


def test_no_rows_make_no_spots():
    assert len(gather(points({"longitude": [], "latitude": [], "address": [], "kind": []})).counts) == 0


def test_scattered_rows_stay_light_and_none_is_lost(basemap):
    random, count = np.random.default_rng(0), 300_000
    layer = points(
        {
            "longitude": random.uniform(-87.9, -87.5, count),
            "latitude": random.uniform(41.6, 42.0, count),
            "address": pd.Categorical(random.choice([f"{n}00 block of Quill St" for n in range(30_000)], count)),
            "kind": pd.Categorical(random.choice(list("abcdefghijk"), count)),
        }
    )
    spots = gather(layer)
    assert len(spots.counts) <= MAX_SPOTS
    assert spots.counts.sum() == count
    assert len(map_body(MapView([Panel("", [layer])]), basemap)) < 1_200_000
