"""Keep stories from other towns out. Every town has a Madison Street."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

from darkfigure.linking.scene import Incident


class Towns:
    """Tells the study's own town, and its parts, from others."""

    def __init__(self, city: str, local_names: Iterable[str] = ()) -> None:
        self.city = town_key(city)
        self.local = {town_key(name) for name in local_names}

    def learn(self, incidents: Collection[Incident], matched: Collection[int]) -> None:
        """A name whose stories keep finding their records is a part of the town, whatever the extractor took it for."""
        towns = [town_key(incident.town or "") for incident in incidents]
        told, found = Counter(towns), Counter(towns[number] for number in matched)
        self.local |= {town for town, count in found.items() if count >= 2 and count >= 0.3 * told[town]}
        if not self.city:
            self.city = next((town for town, _ in (*found.most_common(), *told.most_common()) if town), "")

    def other_town(self, incident: Incident) -> str | None:
        """The town that the stories name, if none of them names this one."""
        named = [town_key(scene.town) for scene in incident.scenes if scene.town]
        return incident.town if named and not any(town == self.city or town in self.local for town in named) else None


def town_key(name: str) -> str:
    words = re.sub(r"[^\w ]", "", name.partition(",")[0].lower().replace("-", " ")).split()
    key = " ".join({"st": "saint", "ft": "fort", "mt": "mount"}.get(word, word) for word in words)
    return re.sub(r"^(?:city|town|village) of |^downtown | city$", "", key)
