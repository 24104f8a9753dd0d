"""Which columns name the offence, the row and the case."""

import numpy as np

from darkfigure.readers.police.profile import Profile, best
from darkfigure.records.offences import classify_offence

_OFFENCE_NAMES = {
    r"locat|premis|\bprem\b|place|weapon|status|dispos|outcome|resolution|narrat|synops|summary|comment|\bnotes?\b"
    r"|modus|\bmo\b|property|bias|hate|against|report type|attempt|atpt|clear|\bunit\b|agency( name)?$"
    r"|\blaw cat|famil|addr|street|block": -9,
    r"primary ty|type of (incident|crime|offen)|^(offen[cs]e|crime)s?$|\bofns desc|crm cd desc": 3,
    r"call|problem|\bcad\b|initial": 1,
    r"\bsub|detail|secondary": 1.2,
    r"nibrs|\bi?ucr|\bibr\b|fbi": 2,
    r"offen[cs]|\bofns|crime|\bcrm\b|incident ?(type|cat|desc|class)|classif|nature|\bmci\b": 2.5,
    r"categ|charge|violation|statute|^(event |case )?type$|incident|\bclass\b": 2,
    r"desc|type|event|title|activity": 1,
}
_DETAIL_NAMES = {r"\bsub": 1, r"desc|detail|secondary|offen[cs]e|type|statute": 1.3}
_NUMBER = r"(\bno\b|no$|num|nbr|\bnr\b|id\b|\bref|\bkey\b)"
_CASE_NAMES = {
    rf"case.*{_NUMBER}|^case$|^ccn$|^dr( no)?$|^dc key$|^rd( no)?$|^go( no| number)?$": 3,
    r"(incide?nt|report|complaint|cmplnt|occurrence|crime|\binc|file)\w* ?(\bno\b|num|nbr|\bnr\b|ref)|incidentno": 2.5,
    rf"(incide?nt|report|complaint|cmplnt|occurrence|crime|\binc\b|event).*{_NUMBER}|^(incident|report|complaint)$": 2,
    rf"(call|cad).*{_NUMBER}|^offen[cs]e (no|num)|^ref(erence)?( no| number)?$": 1,
    r"object|\brow\b|record|^id$|geo|tract|\b(street|st|house)(no|num)": 0,
    r" (no|number|id|item)$": 0.5,
}
_ROW_NAMES = {
    r"^(object ?id|fid|oid|index|row|row (no|num\w*)|column 1|unnamed 0|cartodb id|esri oid)( 1)?$": 0.1,
    r"^(id|row id|uid|uuid|guid|unique (id|key))$": 4,
    rf"(offen[cs]e|record|service|unique|\bpd).*{_NUMBER}": 3,
}


def guess_what(profiles: list[Profile]) -> dict[str, Profile | None]:
    offence = best(profiles, _offence_score)
    detail = None
    if offence:
        others = [profile for profile in profiles if profile is not offence and _offence_score(profile) > 0]
        detail = best(
            others,
            lambda p: (
                p.distinct + 2 >= 0.8 * offence.distinct
                and p.cells != offence.cells
                and not p.named("call|problem|code")
                and _recognised(p) > 0.2
                and p.name_score(_DETAIL_NAMES) * p.distinct
            ),
        )
    return {"offence": offence, "detail": detail, **_identifiers([p for p in profiles if p not in (offence, detail)])}


def _recognised(profile: Profile) -> float:
    return profile.share(lambda text: classify_offence(text) is not None)


def _offence_score(profile: Profile) -> float:
    name = profile.name_score(_OFFENCE_NAMES)
    if name < 0 or not profile.values or profile.share(r"y|n|yes|no|true|false") > 0.5:
        return 0
    # Free text can name people and houses, so it never serves as the offence.
    if profile.uniqueness > 0.6 and profile.share(r"(\S+\s+){9,}.*|(\S+\s+){3,}\S*[a-z]\.") > 0.4:
        return 0
    in_words = profile.share(r".*[a-z]{3}.*") > 0.5
    if not in_words and not profile.named(r"nibrs|\bucr|\bibr\b|offen[cs]e"):
        return 0
    recognised = _recognised(profile)
    if recognised < (0.7 if not in_words else 0.5 if name == 0 else 0.1 if name < 2 else 0):
        return 0
    if recognised < 0.1 and profile.share(r".*\d{4}.*") > 0.5:
        return 0
    broad = profile.share(r"(crimes? against )?(persons?|property|society|violent|other)( crimes?)?")
    return (name + 3 * recognised - 3 * broad) * profile.filled * (1 if in_words else 0.6)


def _identifiers(profiles: list[Profile]) -> dict[str, Profile | None]:
    codes = [
        profile
        for profile in profiles
        if profile.uniqueness > 0.25
        and profile.filled > 0.3
        and profile.share(r"(?=.*\d)\S+( \S+)?") > 0.8
        and not profile.named(r"code|\bcd\b|type|street|house|block|beat|district|phone|area|address")
    ]
    case = best(codes, lambda profile: _case_score(profile) * profile.filled)

    def row_score(profile: Profile) -> float:
        score = profile.name_score(_ROW_NAMES) * (profile.uniqueness > 0.95)
        # A row number means nothing to the police, so any real id is better.
        if score and ((profile.words != "id" and _counts_rows(profile)) or profile.name in ("_id", ":id")):
            return 0.1
        return score or (profile is case)

    return {"id": best(codes, row_score), "case": case}


def _case_score(profile: Profile) -> float:
    score = profile.name_score(_CASE_NAMES)
    # A wrong case column would merge different incidents, so a doubtful name needs telling values.
    return 0 if score < 1 and (profile.uniqueness < 0.95 or _counts_rows(profile)) else score


def _counts_rows(profile: Profile) -> bool:
    steps = np.diff(np.sort(profile.numbers))
    return len(steps) > 0 and np.median(steps) < 30 and np.median(profile.numbers) < 1e7
