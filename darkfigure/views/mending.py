"""What a build says of the incidents that it could not check, and how to mend them from the command line."""

import shlex

from darkfigure.study.built import BuiltStudy
from darkfigure.study.obstacles import Obstacle, obstacles, unknown_places
from darkfigure.views.finding import counted

MAIN_REASONS = 5
_PLACES_NAMED = 3


def unchecked_in_words(study: BuiltStudy, found: list[Obstacle]) -> str:
    return (
        f"{sum(len(one.ids) for one in found):,} of {counted(len(study.incidents()), 'incident')} could not be checked"
    )


def mending_lines(study: BuiltStudy, *, command: str) -> list[str]:
    """`command` is the one that rebuilds the study."""
    if not study.coverage() or not (found := obstacles(study)):
        return []
    lines = [f"{unchecked_in_words(study, found)}. The main reasons:"]
    for obstacle in found[:MAIN_REASONS]:
        options = _options(study, obstacle)
        lines += f"- {obstacle.sentence} {obstacle.advice}", f"    {command} {options}" if options else ""
    return list(filter(None, lines))


def _options(study: BuiltStudy, obstacle: Obstacle) -> str:
    if obstacle.remedy in ("town", "force"):
        return f"--local-name {shlex.quote(obstacle.name)}"
    if obstacle.remedy == "places":
        names = [name for name, _ in unknown_places(study, exact=False).most_common(_PLACES_NAMED)] or ["NAME"]
        return " ".join(f"--place {shlex.quote(f'{name}=ADDRESS')}" for name in names)
    return "" if obstacle.remedy == "review" else f"--{obstacle.remedy} FILE"
