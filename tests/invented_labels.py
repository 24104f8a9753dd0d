"""Invented labelled articles, for the tests of training and evaluation."""

import json
import random

NAMES = ["Alder", "Birch", "Cedar", "Garnet", "Quarry", "Tinder", "Larch", "Mallow", "Osprey", "Juniper"]
FORMS = ["400 block of {} Street", "{} Avenue", "52 North {} Road"]
FILLER = "The council met on the same day, and it will meet again after the break to talk about all of this."
SUBJECTS = {
    "flood": "The river burst its banks and flood water filled the cellars, so crews brought sandbags and pumps.",
    "sport": "The team won the match with a late goal, and the coach praised the players and the crowd.",
    "school": "The school board hired more teachers, and pupils will get new books for their classes.",
}


def labelled_rows(count, *, names=NAMES, forms=FORMS):
    chance = random.Random(count)
    rows = []
    for number in range(count):
        scene, home = (chance.choice(forms).format(chance.choice(names)) for _ in range(2))
        text = f"A clerk was robbed at {scene} on Tuesday, police said. {FILLER} The suspect lives at {home} alone."
        mentions = [
            {"start": text.find(scene), "text": scene, "role": "incident", "types": ["robbery"], "date": "2024-03-12"},
            {"start": text.rfind(home), "text": home, "role": "other", "types": [], "date": None},
        ]
        for mention in mentions:
            mention["end"] = mention["start"] + len(mention["text"])
        rows.append(
            {"id": f"a{number}", "published": "2024-03-14", "text": f"{text} Ref {number}.", "mentions": mentions}
        )
    return rows


def subject_row(subject, number, **fields):
    words = SUBJECTS[subject].split()
    del words[number % len(words)]
    return {"id": f"{subject}{number}", "title": "", "text": f"{' '.join(words)} {FILLER} Ref {number}.", **fields}


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf8")
    return path
