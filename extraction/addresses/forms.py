"""Addresses made up at random, in the many ways that reporters and police write them, for the tagger to learn from."""

import random
import re

# Each kind of address has its layouts, and a layout may hold other kinds. One that is listed twice is twice as likely.
_LAYOUTS = {
    "name": (
        *("Alder", "Quarry", "Garnet", "Tanner", "Larch", "Heron", "Pellam", "Dunmore", "Orlop", "Brindle", "Velden"),
        *("Old Mill", "Copper Hill", "Fox Run", "McFerrow", "College", "University", "Park", "St. Orrin", "Lake"),
    ),
    "ordinal": ("2nd", "7th", "14th", "23rd", "61st", "108th", "Fifth", "Tenth"),
    "suffix": (
        *("Street", "Avenue", "Road", "Drive", "St.", "Ave.", "St", "Ave") * 2,
        *("Way", "Place", "Lane", "Boulevard", "Blvd.", "Rd", "Dr", "Pl", "Court", "Circle", "Terrace", "Walk"),
    ),
    "side": ("North", "South", "East", "West", "N.", "S.", "E.", "W.", "N", "S", "E", "W"),
    "quadrant": ("NW", "NE", "SE", "SW", "NW", "SE", "N.W.", "S.E.", "Northwest", "Southeast"),
    "bare": ("{name}", "{name}", "{name}", "{side} {name}", "{ordinal}"),
    "grid": ("{hundred} East", "{hundred} South", "{hundred} West", "{hundred} North"),
    "plain": ("{name} {suffix}", "{name} {suffix}", "{bare} {suffix}", "{side} {ordinal} {suffix}"),
    "street": (*("{plain}",) * 7, "{plain} {quadrant}", "{plain}, {quadrant}", "{letter} Street, {quadrant}"),
    "letter": ("C", "H", "K", "M", "T"),
    "along": (*("{street}",) * 6, "{bare}", "{name} street", "{side} {grid}"),
    "block": (
        *("{hundred} block of {along}", "{hundred} Block of {along}", "{hundred} block {street}") * 2,
        *("{hundred}blk of {along}", "{hundred}blk {along}", "{hundred} blk of {along}", "{hundred} Blk. {along}"),
        *("{hundred} b/o {along}", "{hundred} B/O {street}", "{hundred}block of {street}", "unit block of {street}"),
        *("{hundred}-{hundred} block of {street}", "{hundred} and {hundred} blocks of {street}"),
    ),
    "house": (
        *("{number} {street}",) * 6,
        *("{number} {side} {name}", "{number} {side} {grid}", "{hundred} {side} {grid}", "{number}-{number} {plain}"),
        *("{houses}",) * 3,
        *("N{small} W{long} {plain}", "W{small}N{long} {plain}", "N{long} {plain}", "{number} 1/2 {plain}"),
    ),
    "houses": (
        *("{number} and {number} {plain}",) * 3,
        *("{number} & {number} {plain}", "{number}, {number} and {number} {plain}"),
    ),
    "beyond": ("north of", "south of", "east of", "west of", "just north of", "just west of", "just south of"),
    "crossing": (
        *("{plain} and {street}", "{plain} and {street}", "{plain} & {street}", "{plain} at {street}"),
        *("{plain}/{street}", "{plain} / {street}", "{name}/{plain}", "{bare} and {street}", "{bare} & {bare}"),
        *("{bare} and {bare} streets", "{name} and {name} avenues", "{ordinal} and {name}", "{grid} and {plain}"),
    ),
    "pair": ("{bare} and {bare} streets", "{name} and {name} avenues", "{bare} and {bare}", "{name} & {name}"),
    "stretch": (
        *("{street} {beyond} {street}", "{plain} {beyond} {plain}", "{plain}, {beyond} {plain}"),
        *("{plain} near {street}", "{plain} between {plain} and {plain}", "{plain} between {bare} and {bare} streets"),
    ),
}
_NUMBERS = {"hundred": (100, 9900, 100), "number": (11, 2999, 2), "small": (11, 199, 1), "long": (1001, 19999, 1)}
_SLOT = re.compile(r"\{(\w+)\}")
_LONG_WORD = re.compile(r"\b([A-Z][a-z]{2})([a-z]{3,})")

KINDS = ("street", "block", "house", "houses", "crossing", "pair", "stretch")


def invent_address(kind: str, chance: random.Random) -> str:
    """A few are in capitals, and a few have a word broken at a line's end, as tidied text shows it."""
    address, roll = _fill(kind, chance), chance.random()
    if roll < 0.05:
        return address.upper()
    return _LONG_WORD.sub(r"\1- \2", address, count=1) if roll < 0.08 else address


def _fill(kind: str, chance: random.Random) -> str:
    if kind in _NUMBERS:
        return str(chance.randrange(*_NUMBERS[kind]))
    return _SLOT.sub(lambda slot: _fill(slot[1], chance), chance.choice(_LAYOUTS[kind]))
