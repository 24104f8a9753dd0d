"""What a row says of its victim: whether they died, their age and their sex. Linking alone may use these."""

import re
from collections.abc import Callable

import pyarrow as pa

from darkfigure.readers.columns import distinct, read_flag
from darkfigure.readers.police.layout import Layout

VICTIM_COLUMNS = {
    "fatal": pa.bool_(),
    "victim_youngest": pa.int16(),
    "victim_oldest": pa.int16(),
    "victim_sex": pa.dictionary(pa.int32(), pa.string()),
}
_OLDEST, _ADULT = 110, 18
_SEXES = {"m": "m", "male": "m", "man": "m", "f": "f", "female": "f", "woman": "f"}


def read_victims(table: pa.Table, layout: Layout) -> dict[str, pa.Array]:
    readers: dict[str, tuple[str | None, Callable[[str], object]]] = {
        "fatal": (layout.fatal, read_fatal),
        "victim_youngest": (layout.victim_age, lambda cell: read_ages(cell)[0]),
        "victim_oldest": (layout.victim_age, lambda cell: read_ages(cell)[1]),
        "victim_sex": (layout.victim_sex, read_sex),
    }
    columns = {}
    for name, (source, read) in readers.items():
        if source:
            cells, of_row = distinct(table[source])
            columns[name] = pa.array(list(map(read, cells)), VICTIM_COLUMNS[name]).take(of_row)
        else:
            columns[name] = pa.nulls(table.num_rows, VICTIM_COLUMNS[name])
    return columns


def read_fatal(cell: str) -> bool | None:
    """A flag, a count of the dead, or a word for the outcome."""
    if re.search(r"(?i)no[nt]\W?fatal|surviv|injur(ed|y)$(?<!fatal injury)|wounded|stable|critical|serious|good", cell):
        return False
    return True if re.search(r"(?i)fatal|deceased|dead|died|killed|homicide|murder", cell) else read_flag(cell)


def read_ages(cell: str) -> tuple[int | None, int | None]:
    """The youngest and the oldest that an age or an age group allows. Files write 0 for an unknown age."""
    numbers = [int(number) for number in re.findall(r"(?<![\d.])\d{1,4}", cell)]
    if not numbers:
        groups = {"juvenile": (0, _ADULT - 1), "minor": (0, _ADULT - 1), "adult": (_ADULT, _OLDEST)}
        return groups.get(cell.strip().lower(), (None, None))
    if not 0 < max(numbers) <= _OLDEST or cell.startswith("-"):
        return None, None
    if re.search(r"(?i)<|under|less|younger", cell):
        return 0, numbers[0] - (not re.search(r"(?i)=|\b(and|or)\b", cell))
    return min(numbers), _OLDEST if re.search(r"(?i)[+>]|over|older|above", cell) else max(numbers)


def read_sex(cell: str) -> str | None:
    return _SEXES.get(cell.strip().lower())
