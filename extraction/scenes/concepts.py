"""Words grouped by meaning, so that what a model learns of one holds for the rest."""

import re
from collections.abc import Iterable, Iterator
from itertools import product

from extraction.lexicon import any_of

_WORDS = {
    "kill": "killed killing killings kills kill fatally fatal deadly slain slaying slayings slay gunned strangled",
    "murder": "murder murdered murders homicide homicides manslaughter murdering",
    "dead": "dead died dies death deaths deceased pronounced succumbed dying lifeless",
    "body": "body bodies remains corpse autopsy coroner examiner",
    "shot": "shot shooting shootings shoot shoots shooter gunshot",
    "fired": "shots fired gunfire gunshots casings casing bullet bullets firing rounds discharged discharging",
    "hurt": "wounded injured hurt injuries injury wounding injuring grazed graze wound wounds",
    "survive": "stable stabilized critical critically condition treated survive survived recovering recover surgery",
    "beat": "assault assaults assaulted assaulting attack attacks attacked attacking beat beaten beating "
    "punched punching kicked battery battered fight altercation choked slapped shoved pushed brawl "
    "battering punch punches assailant assailants attacker attackers whipped bludgeoned",
    "threat": "threatened threatening threats threat pointed pointing brandished brandishing menacing wielding",
    "stab": "stabbed stabbing stabbings stab slashed slashing knifed",
    "sex": "rapists misconduct fondle rape raped rapes raping rapist sexual sexually sex groped groping groper"
    " gropes grope fondled fondling molested molesting molestation sodomy sodomized indecent lewd "
    "exposed exposing exposure exposures masturbating masturbated peeping peeper peeped voyeur "
    "voyeurism flasher flashed genitals buttocks breast breasts inappropriately pervert perv upskirt",
    "rob": "robbery robberies robbed robbing robber robbers rob robs mugged mugging muggings mugger muggers "
    "holdup carjacking carjackings carjacked carjacker carjack heist stickup carjackers holdups",
    "demand": "demanded demanding demands gunpoint knifepoint snatched",
    "burgle": "burglary burglaries burglar burglars burglarized invasion ransacked intruder intruders",
    "enter": "entered enter entry entering break broke breaking pried forced force",
    "steal": "stolen stole steal stealing steals theft thefts thief thieves larceny larcenies shoplifting "
    "shoplifted shoplifter pickpocket swiped shoplifters",
    "goods": "purse purses wallet wallets cash money merchandise jewelry laptop laptops phone cellphone iphone "
    "bicycle bicycles bike bikes items packages cigarettes tools electronics belongings converter converters",
    "damage": "vandalism vandalized vandals vandal graffiti damaged damage destruction defaced smashed shattered "
    "scratched painted keyed punctured mischief broken",
    "burn": "arson arsons arsonist blaze burned burning flames ablaze ignited firefighters torched molotov",
    "weapon": "gun guns handgun firearm firearms weapon weapons pistol rifle shotgun revolver knife armed gunman",
    "vehicle": "vehicle vehicles car cars truck suv van auto motorcycle sedan pickup moped scooter honda toyota "
    "ford chevrolet nissan dodge jeep kia hyundai acura minivan",
    "building": "residence house apartment business store office garage shed building restaurant home",
    "crash": "crash crashed crashes collision collided accident intoxicated impaired owi dui dwi speeding "
    "pedestrian motorist cyclist bicyclist crosswalk rollover accidents",
    "drive": "driver drivers driving drove traveling lanes",
    "vice": "drug drugs cocaine heroin marijuana narcotics fraud scam counterfeit prostitution trespassing "
    "disorderly forgery overdose disturbance abduction abductions kidnapping impersonation "
    "stalked stalker drugged harassed",
    "attempt": "attempt attempted attempting attempts tried trying",
    "not": "no not nobody none never non nothing without",
    "live": "lived lives live living resides resided resident residents address neighbor neighbors",
    "arrest": "arrested arrest arrests apprehended custody captured caught surrendered detained warrant nabbed "
    "raid raided booked",
    "flee": "fled flee fleeing ran escaped chase chased pursuit sped northbound southbound eastbound westbound "
    "toward towards heading headed",
    "hospital": "hospital hospitals clinic hospitalized",
    "court": "court courthouse courtroom jurors acquitted verdict sentencing lawsuit judge trial sentenced "
    "pleaded convicted jury arraigned arraignment hearing indicted bond bail guilty prosecutors",
    "charge": "charged charges charge accused facing faces",
    "happen": "happened occurred incident incidents scene unfolded erupted",
    "respond": "responded responding dispatched called call calls sent arrived reported report reports",
    "prevent": "safety safe unsafe lighting lights patrols patrol prevention awareness policy program survivors",
    "find": "found discovered located lying",
    "say": "said says announced identified released told confirmed according statement release say",
    "gather": "meets forum council held funeral visitation anniversary remember vigil memorial march marched "
    "rally gathered meeting protest protesters services event ceremony",
    "venue": "headquarters library",
    "close": "closed blocked shut reopened traffic closure avoid detour",
    "another": "another earlier separate unrelated previous previously meanwhile elsewhere second also other",
    "publish": "updated update posted published copyright photo",
}
_CAR = "vehicle/vehicles/car/cars/truck/suv/auto/van/motorcycle"
# Phrases that mean something other than their words do. A slash parts the words that may stand in one place.
_PHRASES = {
    "dead": ["passed away", "not survive", "life support"],
    "maim": ["attempted murder/homicide", "attempted first/second degree murder", "intent/tried/trying to kill"],
    "threat": [
        "threatened/threatening/going to kill/shoot",
        "would/will kill",
        "pulled/displayed a gun/handgun/knife/firearm",
    ],
    "fired": ["opened/opening/opens/returned/exchanged fire", "shot up/into/out"],
    "unhurt": [
        "no injuries/victims",
        "no reported injuries",
        "escaped injury/unharmed/unhurt",
        "no reports of injuries",
        "nobody/noone was hurt/injured/hit/struck",
        "no one was hurt/injured/hit/struck/shot",
        "not hurt/injured/hit/struck",
    ],
    "survive": ["non/not life threatening", "nearly/almost died/killed", "left for dead", "non fatal"],
    "rob": ["held/hold up", "car jacking/jackings/jacked", "strong arm/armed"],
    "burgle": ["break in/ins", "entered by force/forcing/breaking", "forced entry"],
    "burn": [
        "on fire",
        "set/sets/setting fire",
        "set/sets/setting a/the fire",
        "deliberately/intentionally set/started/lit",
        "fire marshal",
    ],
    "carry": [
        "weapon/weapons violation/violations/offense/offenses/charges",
        "felon in possession",
        "concealed weapon",
    ],
    "weapon": ["assault weapon/weapons/rifle/rifles/style", "deadly weapon"],
    "car theft": [
        f"{_CAR} theft/thefts",
        f"{_CAR} was/were stolen",
        f"stole/steal/stealing a/the/his/her {_CAR}",
    ],
    "from car": [f"from {_CAR}", f"from a/an/the/his/her/unlocked/several/two/three {_CAR}", f"unlocked {_CAR}"],
    "stolen goods": [f"stolen gun/guns/handgun/firearm/property/{_CAR}"],
}
# How a crime was done, which is finer than what it was. Commas part the phrases.
_MANNERS = {
    "gun": "gun/guns/handgun/handguns/firearm/firearms/pistol/pistols/rifle/shotgun/revolver/gunman/gunmen/gunpoint",
    "shooting": "shooting/shootings/shooter/shootout/gunfight",
    "fired": "shots/fired/gunfire/gunshots/casing/casings/bullet/bullets/firing/rounds/discharge/discharged/"
    "discharging, opened fire, shot at/up/into/out, gunshot sound/sounds, a/one shot",
    "shot": "shot/gunned/grazed/graze/gunshot, shot at about/approximately/around/0/00, shooting death, fatal shooting",
    "unhurt": "missed/unhurt/uninjured/unharmed, no injuries/victims/shots, no reported injuries, "
    "escaped injury, "
    "no reports of injuries, not hurt/injured/hit/struck, nobody was hurt/injured/hit/struck/shot, "
    "no one was hurt/injured/hit/struck/shot",
    "wound": "wounded/wound/wounds/wounding/injured/injuring/injuries/injury/hospital/hospitalized/condition/victims",
    "death": "killed/killing/dead/died/death/fatal/fatally/murder/homicide/slain",
    "knife": "knife/knives/knifepoint/machete/blade/razor/sword/cleaver/scissors/boxcutter, box cutter, edged weapon",
    "stabbed": "stab/stabs/stabbed/stabbing/stabbings/slashed/slashing/knifed/sliced/cutting, cut/cuts the/his/"
    "her/a/him",
    "object": "bat/pipe/hammer/bottle/stick/rock/rocks/brick/crowbar/chair/shovel/axe/hatchet/wrench/pole/"
    "screwdriver/object/taser/tased/tasered/mace/maced/sprayed/pellet/pellets/paintball/paintballs/bludgeoned/"
    "rammed, bb/pellet/stun/airsoft/paintball/toy gun/guns, pepper/bear spray, tire iron, golf club, ran/"
    "run over/down",
    "weapon": "armed/weapon/weapons/adw",
    "implied": "implied/claimed/claiming/simulated/simulating, no weapon/weapons, none was, said/saying he had",
    "hands": "punch/punched/punches/punching/kick/kicked/kicking/choked/choking/chokehold/strangled/"
    "strangulation/slapped/shoved/pushed/tackled/stomped/fist/fists/dragged/knocked/unarmed/strongarm/snatched/"
    "snatching/fought, strong arm/armed, simple assault, the ground",
    "beaten": "beat/beaten/beating/battered/fight/struggle/grabbed/force/forcibly",
    "rape": "rape/raped/rapes/raping/rapist/sodomy/sodomized/intercourse/penetration/penetrated, oral/anal/"
    "have sex, criminal sexual, sex act",
    "fondling": "fondle/fondled/fondling/grope/groped/gropes/groping/groper/buttocks/butt/breast/breasts/groin/"
    "crotch/thigh/touched/touching/inappropriately/kissed, indecent assault, sexual contact",
    "exposure": "exposed/exposing/exposure/exposures/masturbating/masturbated/masturbate/lewd/indecency/peeping/"
    "peeper/peeped/peering/voyeur/voyeurism/flasher/upskirt/naked/showering/shower, hidden camera",
    "sexual": "sexual/sexually, criminal sexual abuse/conduct",
    "carjacking": "carjack/carjacked/carjacking/carjackings/carjacker/carjackers/hijacking, car jacking/jackings/"
    "jacked",
    "car stolen": f"stolen {_CAR}, {_CAR}/moped/scooter theft/thefts, {_CAR} was/were stolen/taken, theft auto, "
    f"theft of a/an/motor {_CAR}, {_CAR} had been stolen, stole/steal/stealing a/the/his/her {_CAR}, left running",
    "taken": "took/taken/removed/missing/stole/stolen, made off",
    "moved": "taken/took to/into, took place/off/himself/herself",
    "entered": "entered/intruder/burglar/burglary/pried, got/broke/broken/climbed/went/walked into, "
    "gained entry/access",
    "person hit": "struck/hit/hitting/striking/wounded/wounding a/an 0/00/man/woman/boy/girl/child/teenager/bystander, "
    "struck/hit by a bullet/stray, struck/hit by gunfire/bullets",
    "car taken": f"stole/took/demanded/demanding the/his/her/their {_CAR}/keys, "
    f"victim s {_CAR}, car keys, drove off/away in",
}


def _spelt_out(phrase: str) -> Iterator[str]:
    return map(" ".join, product(*(choices.split("/") for choices in phrase.split())))


_JOINED = {
    words.replace(" ", "_"): concept
    for concept, phrases in _PHRASES.items()
    for phrase in phrases
    for words in _spelt_out(phrase)
}
_MANNER_OF = {
    words: manner
    for manner, phrases in _MANNERS.items()
    for phrase in phrases.split(",")
    for words in _spelt_out(phrase)
}
_MANNER = re.compile(rf" ({any_of(_MANNER_OF)})\b")
_PHRASE = re.compile(rf" ({any_of(phrase.replace('_', ' ') for phrase in _JOINED)})\b")
CONCEPTS = {word: concept for concept, words in _WORDS.items() for word in words.split()} | _JOINED

FATAL = frozenset(["kill", "murder", "dead", "body"])
CRIMES = FATAL | {"shot", "fired", "beat", "stab", "sex", "rob", "burgle", "steal", "damage", "burn"}
CRIMES |= {"maim", "threat", "carry", "car theft"}


def join_phrases(plain: str) -> str:
    """Plain text with each phrase made one word. No character moves."""
    return _PHRASE.sub(lambda found: " " + found[1].replace(" ", "_"), plain)


def manners_of(words: Iterable[str]) -> list[str]:
    """A phrase counts in place of its words: a "stun gun" is no gun."""
    return [_MANNER_OF[found] for found in _MANNER.findall(" ".join(["", *words]).replace("_", " "))]
