"""Classes of words. A few labelled reports cannot teach every word, but they can teach what a class is worth."""

from collections import Counter
from collections.abc import Set

_CLASSES = {
    "sexual": "rape raped rapes raping rapist rapists sexual sexually sodomy sodomized fondled fondling groped groping "
    "groper molested molesting molestation defile indecent lewd peeping masturbating",
    "homicide": "homicide homicides murder murdered murders killed killing killer slain slaying fatal fatally "
    "manslaughter died dead autopsy coroner",
    "assault": "wounded stabbed stabbing slashed punched beaten beating injured injuries battery nonlifethreatening "
    "stable condition shot wound wounds hospital",
    "robbery": "robbery robberies robbed robber robbers robbing mugged mugging mugger carjacked carjacking holdup "
    "demanded gunpoint",
    "burglary": "burglary burglaries burglar burglars burglarized breakin breakins intruder pried ransacked entry "
    "broke broken entered",
    "theft": "theft thefts stole stolen steal stealing thief thieves larceny shoplifting shoplifter",
    "vehicle": "car cars vehicle vehicles suv truck van motorcycle keys ignition",
    "vandalism": "vandalism vandalized vandal vandals graffiti spraypainted defaced smashed damaged mischief",
    "arson": "arson arsons arsonist blaze flames firefighters ablaze torched accelerant molotov fires",
    "weapons": "shots gunshots gunfire casings casing firearm handgun fired",
    "police": "police detective detectives investigators investigator investigating investigation sgt capt lt "
    "sergeant sheriff sheriffs deputies officers authorities spokesperson spokesman spokeswoman",
    "suspect": "suspect suspects suspected assailant attacker perpetrator arrested arrest custody warrant dna "
    "forensic description sketch fled wanted reward apprehended",
    "court": "charged charges indicted indictment pleaded plea guilty sentenced sentencing arraigned jury trial "
    "hearing prosecutors prosecutor prosecution defense testified bond bail jail judge counts",
    "event": "occurred incident incidents attack attacks attacked assaulted abducted abduction allegedly reported "
    "victim victims",
    "day": "monday tuesday wednesday thursday friday saturday sunday yesterday jan feb aug sept oct nov dec pm morning",
    "policy": "policy policies bill legislation awareness prevention education program programs culture survivors "
    "advocacy issue issues discussion event organization council committee survey study research percent",
    "opinion": "should must our we us my me ourselves column columnist opinion editorial perhaps simply why society "
    "you your",
    "attribution": "said according",
}
_CLASS_OF = {word.encode(): name for name, words in _CLASSES.items() for word in words.split()}
_CUE_WORDS = frozenset(_CLASS_OF)
_STEPS = (1, 2, 3, 5, 7)
_REACHED = {
    name: [[f"{name} {step}".encode() for step in _STEPS if step <= count] for count in range(len(words.split()) + 1)]
    for name, words in _CLASSES.items()
}


def cue_features(words: Set[bytes]) -> list[bytes]:
    """Binary features such as "court 3": at least three different words of that class."""
    counts = Counter(map(_CLASS_OF.__getitem__, _CUE_WORDS & words))
    return [feature for name, count in counts.items() for feature in _REACHED[name][count]]
