"""What a portal's module is given, and what it gives back."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Protocol

import httpx
import shapely

from darkfigure.errors import InputError

Row = dict[str, Any]
PAGE_ROWS = 20_000
_MOST_CHOICES = 25


class TableLink(NamedTuple):
    url: httpx.URL
    where: str = ""  # the user's condition, in the portal's own language
    token: str = ""

    def at(self, path: str) -> httpx.URL:
        """Another address on the same site."""
        return self.url.copy_with(path=path, query=None, fragment=None)

    def condition(self, *in_link: str | None) -> str:
        """The link's own conditions and the user's as one, or "" if there are none."""
        return " AND ".join(f"({one})" for one in (*in_link, self.where) if one and one.strip())


class Table(Protocol):
    name: str

    def count(self) -> int | None:
        """The portal's own count of the rows asked for, against which the download is checked."""

    def pages(self) -> Iterator[list[Row]]:
        """Values are as in JSON. A shape is GeoJSON or shapely's, in degrees."""


# A portal gives the table, or a link to where it is kept, or None if the link is not of its kind.
Portal = Callable[[httpx.Client, TableLink], Table | TableLink | None]


def only_one(choices: dict[str, str], *, of: str) -> str:
    """Of links and their tables' names, the one link. Which of several holds the records is for the user to say."""
    if len(choices) == 1:
        return next(iter(choices))
    if not choices:
        raise InputError(f"This {of} holds no table. Give the link of the table itself.")
    listed = [f"{link} for {name}" for link, name in choices.items()]
    more = f"; and {len(listed) - _MOST_CHOICES} more" if len(listed) > _MOST_CHOICES else ""
    raise InputError(
        f"This {of} holds {len(listed)} tables. Fetch each one that you need by its own link: "
        f"{'; '.join(listed[:_MOST_CHOICES])}{more}."
    )


def filter_not_kept(what: str) -> InputError:
    return InputError(
        f"The link holds a filter that cannot be kept ({what}), so "
        "nothing was saved. Take it out of the link, or download the filtered table from the portal's own page."
    )


def centre(shape: shapely.Geometry | None) -> tuple[float, float] | None:
    """A record's line or area stands for its centre, as it does in a file that is read."""
    point = shapely.centroid(shape)
    return None if point is None or point.is_empty else (point.x, point.y)
