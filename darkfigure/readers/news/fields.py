"""Tell what each field of a table or a JSON object holds, from its name."""

import re
from functools import lru_cache

# Names are compared without case, spaces or punctuation. The first that a file has wins.
_NAMES = {
    "id": "id articleid incidentid storyid storiesid docid documentid recordid uid uuid gvaid accessionnumber an "
    "storeid goid incidentnumber incidentno caseid",
    "title": "title headline articletitle webtitle storytitle head heading hed header headlines titre titel titulo",
    "text": "text maintext fulltext articletext bodytext body articlebody storytext plaintext fullcontent content "
    "articlecontent contents article story fullarticle fullstory transcript texte texto",
    "summary": "description summary abstract leadparagraph lead hlead snippet excerpt extract teaser narrative details",
    "published": "published datepublished datepublish publisheddate publishdate publicationdate pubdate publishedat "
    "publishedon publishedtime webpublicationdate dateofpublication articledate posted dateposted postdate "
    "date datetime day createdat created timestamp seendate datum fecha year publicationyear",
    "source": "source sourcename publication publicationtitle pubtitle newspaper paper outlet medianame publisher "
    "sitename sourcedomain domain site",
    "url": "url link weburl articleurl sourceurl documenturl storyurl articlelink permalink incidenturl links",
    "address": "address incidentaddress streetaddress blockaddress fulladdress addr block location incidentlocation "
    "intersection scene place where",
    "street": "street streetname",
    "number": "housenumber streetnumber blocknumber hundredblock",
    "date": "incidentdate dateofincident occurred dateoccurred occurrencedate eventdate date datetime day when year",
    "time": "incidenttime time timeofday hour",
    "type": "type incidenttype crimetype offense offence offensetype offencetype crime category "
    "incidentcharacteristics",
    "town": "town city cityorcounty citycounty municipality locality",
    "latitude": "latitude lat",
    "longitude": "longitude lon lng long",
}
# A nested value such as {"title": {"rendered": ...}} is its parent's.
_WRAPPED = ("main", "rendered", "name", "value", "text", "title", "date")
_HOLDERS = ("fields", "source", "attributes", "properties", "article", "meta", "metadata", "data")


@lru_cache(maxsize=256)
def find_roles(names: tuple[str, ...]) -> dict[str, tuple[str, ...]]:
    """For each role, the fields that may hold it, best first. Nested names are joined with dots."""
    plain: dict[str, str] = {}
    for name in sorted(names, key=lambda name: name.count(".")):
        for spelling in _spellings(name):
            plain.setdefault(spelling, name)
    roles = {role: tuple(plain[word] for word in words.split() if word in plain) for role, words in _NAMES.items()}
    dated = tuple(name for word, name in plain.items() if re.search(r"(?<!up)date(?!line)|^publish(?!er)", word))
    unlike = re.compile(r"(?i)updat|modif|load|access|scrap|crawl|retriev|birth")
    for role in "published", "date":
        # A year is the last resort, after any other field that names a date.
        years = tuple(name for name in roles[role] if "year" in name.lower())
        others = (name for name in (*roles[role], *dated) if name not in years and not unlike.search(name))
        roles[role] = (*dict.fromkeys(others), *years)
    return roles


def plain_name(name: str) -> str:
    return re.sub(r"\(.*\)|[^a-z0-9]", "", name.lower())


def _spellings(name: str) -> list[str]:
    outer, _, inner = name.partition(".")
    spellings = [plain_name(name)]
    if inner and plain_name(inner) in _WRAPPED and plain_name(outer) not in _HOLDERS:
        spellings.append(plain_name(outer))
    elif inner and plain_name(outer) in _HOLDERS and outer != "source":
        spellings.append(plain_name(inner))
    return spellings
