"""Which columns say where an incident happened."""

import re

import numpy as np

from darkfigure.readers.police.coordinates import POINT_PATTERN
from darkfigure.readers.police.profile import Profile, best
from geo.parse_address import parse_address

_ADDRESS_NAMES = {
    r"cross|\bx ?st|(street|st|road) (name )?(2|b)$|intersecting|email|\bip\b": -9,
    r"type|categ|premis(?!.*add)|\bcode\b|\bcd\b|group|census": -1.5,
    r"city|\bstate\b|zip|postal|\bapt\b|apartment|\bunit\b": -1.5,
    r"addr|\badd\b|block|\bblk|hundred": 1.2,
    r"street|\bst (name|nm)|\bstr?name|\broad\b|intersection": 1,
    r"desc": -0.5,
    r"location|\bloc\b|where|building|\bplace\b|\bsite\b|venue": 0.6,
}
_KINDS_OF_PLACE = (
    r"(street|sidewalk|alley|residen\w+|apartment|house|parking( lot)?|other|inside|outside|(on|off|non).?campus"
    r"|public property|highway|restaurant|commercial|front of|opposite of|rear of|vehicle)\b\D*"
)
_DIRECTION = r"[NSEW]\.?|[NS]\.?[EW]\.?|north|south|east|west"
_STREET_TYPE = r"(st|street|ave?|avenue|rd|road|dr|drive|bl|blvd|ln|lane|ct|court|pl|place|way|pkwy|fwy|hwy|cir|trl)\.?"
_NUMBER = r"\d[\d,.\s]*(e\+?\d+)?x*[a-z]?(\s*(-|to)\s*\d+)?( (block|blk|bl)\.?( of)?)?|x+|unit( block| blk)?"
_NUMBER_NAME = (
    r"block|\bblk|hundred|(house|street|\bst|\bstr|addr\w*|civic|building) ?(n[obur]|range)|address$|^number$"
)
_AXIS_NAMES = (
    (r"\blon\b|\blng\b|longit|long?$|\blong\b|easting", r"\blat\b|latit|\blatt|[a-z]{3}lat$|northing"),
    (r"\bx\b|xcoord|xblock|(coord|geo|point|map)x", r"\by\b|ycoord|yblock|(coord|geo|point|map)y"),
)
_DISTRICTS = {r"council|school|superv|vot|transit": 0, r"precinct|\bpct\b": 2, r"district|division": 1}


def guess_where(profiles: list[Profile]) -> dict[str, Profile | None]:
    return {
        **_address(profiles),
        **guess_coordinates(profiles),
        "district": best(
            profiles,
            lambda p: (1 < p.distinct < 150) * p.name_score(_DISTRICTS),
        ),
        "premises": best(
            profiles,
            lambda p: (
                p.named(r"premis|\bprem\b|(location|place|loc) (type|desc|cat)|type of (location|place)")
                and not len(p.numbers)
                and p.share(_is_street_address) < 0.3
                and p.distinct
            ),
        ),
    }


def _is_street_address(text: str) -> bool:
    if len(text) > 150 or not re.search("[A-Za-z]{2}", text) or re.search(r"\d:\d\d", text):
        return False
    address = parse_address(text)
    return bool(address and (address.street.suffix or (address.number is not None and address.street.before)))


def _address_score(profile: Profile) -> float:
    if profile.share(r"(?!point\b).*[a-z]{2}.*") < 0.5 or profile.share(_STREET_TYPE + "|" + _DIRECTION) > 0.5:
        return 0
    name = profile.name_score(_ADDRESS_NAMES)
    streets = profile.share(_is_street_address)
    if (name <= 0 and streets < 0.7) or (streets < 0.3 and profile.share(_KINDS_OF_PLACE) > 0.4):
        return 0
    return (name + 2 * streets + profile.share(r"\d+x*\s.*|.* (&|/|and|at) .*")) * (0.3 + profile.filled)


def _address(profiles: list[Profile]) -> dict[str, Profile | None]:
    main = best(profiles, _address_score)
    if main is None:
        return {}
    others = [profile for profile in profiles if profile is not main]
    cross = best(
        others,
        lambda p: (
            p.named(r"cross|\bx ?st|(street|st|road) (name )?(2|b)$|intersecting")
            and p.share(r".*[a-z]{3}.*") > 0.5 > p.share(_STREET_TYPE)
        ),
    )
    if main.share(r"\d+x*\s+(?!1/2|(st|ave?)\b)\S.*") > 0.4:
        return {"address": main, "cross_street": cross}
    number = best(
        others,
        lambda p: (
            p.named(_NUMBER_NAME)
            and not p.named(r"census|group|\b[xy]\b|[xy]block|\bid\b")
            and p.share(r"\d{7,}") < 0.5
            and p.share(_NUMBER) > 0.7
        ),
    )
    others = [profile for profile in others if not profile.named(r"cross|intersecting")]
    street_type = best(others, lambda p: p.named(r"type|suf|sfx") and p.distinct > 0 and p.share(_STREET_TYPE) > 0.7)
    directions = [p for p in others if p.named(r"dir|pre|suf|sfx|post|quad") and p.share(_DIRECTION) > 0.8]
    after = best(directions, lambda p: p.named(r"suf|sfx|post|quad"))
    before = best(directions, lambda p: p is not after and not p.named("precinct|travel"))
    if not (number or street_type or before or after):
        return {"address": main, "cross_street": cross}
    return {
        "number": number,
        "direction": before,
        "street": main,
        "street_type": street_type,
        "direction_after": after,
        "cross_street": cross,
    }


def guess_coordinates(profiles: list[Profile]) -> dict[str, Profile | None]:
    def axis(name: str, *, degrees: bool) -> Profile | None:
        named = (profile for profile in profiles if _axis_named(profile) == name)
        return best(named, lambda profile: _coordinate_score(profile, degrees=degrees))

    longitude, latitude = axis("x", degrees=True), axis("y", degrees=True)
    if longitude and latitude and longitude.values:
        return {"longitude": longitude, "latitude": latitude}
    if point := best(profiles, lambda p: (p.share(f".*?(?:{POINT_PATTERN}).*") > 0.5) * p.filled):
        return {"point": point}
    x, y = axis("x", degrees=False), axis("y", degrees=False)
    if x and y:
        return {"x": x, "y": y}
    if not (longitude and latitude):
        # Unnamed degrees lie within one city and have many decimals. Which is which is settled on reading.
        unnamed = [p for p in profiles if p.share(r"-?\d{1,3}\.\d{3,}") > 0.8 and len(p.numbers) and _within_a_city(p)]
        latitude, longitude = unnamed if len(unnamed) == 2 else (None, None)
    return {"longitude": longitude, "latitude": latitude} if longitude and latitude else {}


def _axis_named(profile: Profile) -> str:
    """Words outrank letters: "LATITUDE_X" is a latitude."""
    for x_name, y_name in _AXIS_NAMES:
        if (is_x := profile.named(x_name)) != profile.named(y_name):
            return "x" if is_x else "y"
    return ""


def _within_a_city(profile: Profile) -> bool:
    low, high = np.quantile(profile.numbers, [0.2, 0.8])
    return bool(high - low < 0.5 and abs(low) > 1)


def _coordinate_score(profile: Profile, *, degrees: bool) -> float:
    numbers = np.abs(profile.numbers[(profile.numbers != 0) & (profile.numbers != -1)])
    if not len(numbers):
        # The first rows of a large file may all lack coordinates.
        return 0.01 * (degrees and profile.named(r"^(lat|latitude|lon|long|lng|longitude)$"))
    in_degrees = np.median(numbers) <= 180
    fits = in_degrees and np.any(numbers % 1) if degrees else not in_degrees
    return fits * len(numbers) / len(profile.cells) * (1.05 if profile.named("geometry") else 1)
