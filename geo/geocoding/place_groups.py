"""One point for several buildings, so that a row which is shown there could be of any of them."""

import numpy as np
import pandas as pd
import shapely

from geo.projection import METRES_A_DEGREE

GROUP_REACH_M = 600.0
_GROUP_SIZES = (5, 3)  # wanted, and the fewest that will do


def group_points(buildings: pd.DataFrame) -> pd.DataFrame:
    """Each building's group's `longitude` and `latitude`, NaN where too few stand near it.

    "A library" would single out the one library of a mixed group, so groups are of one `kind` where they can be.
    `of_one_kind` marks those.
    """
    if buildings.empty:
        return buildings[["longitude", "latitude"]].assign(of_one_kind=False)
    # Two names for one building must not count as two.
    site = buildings.groupby([buildings["longitude"].round(4), buildings["latitude"].round(4)]).ngroup()
    sites = buildings[["longitude", "latitude", "kind"]].groupby(site).first()
    degrees = sites[["longitude", "latitude"]].to_numpy(dtype=float)
    metres = degrees * [np.cos(np.radians(degrees[:, 1].mean())), 1] * METRES_A_DEGREE
    group = np.full(len(sites), -1)
    for members in sites.groupby("kind").indices.values():
        _gather(metres, np.asarray(members), group)
    of_one_kind = group >= 0
    _gather(metres, np.flatnonzero(~of_one_kind), group)
    # Rounded, since an exact mean would change tellingly with each member.
    centres = sites[["longitude", "latitude"]].groupby(group).transform("mean").round(3)
    centres.loc[group < 0] = np.nan
    return centres.assign(of_one_kind=of_one_kind).loc[site].set_axis(buildings.index)


def _gather(metres: np.ndarray, members: np.ndarray, group: np.ndarray) -> None:
    """Give these members the number of a group: that of the member around which it formed."""
    points = shapely.points(metres[members])
    tree = shapely.STRtree(points)

    def around(position: int) -> np.ndarray:
        near = members[np.sort(tree.query(points[position], "dwithin", GROUP_REACH_M))]
        return near[np.argsort(np.hypot(*(metres[near] - metres[members[position]]).T), kind="stable")]

    for size in _GROUP_SIZES:
        for position, member in enumerate(members):
            if group[member] < 0 and len(free := (near := around(position))[group[near] < 0]) >= size:
                group[free[:size]] = member
        for position, member in enumerate(members):
            if group[member] < 0 and len(seeds := (near := around(position))[group[near] == near]):
                group[member] = seeds[0]
