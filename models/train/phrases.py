"""What is printed and written around the grid: labels, titles, and the values of fields."""

import csv
import gzip
from collections import defaultdict
from functools import cache
from random import Random
from typing import NamedTuple

import spelling
from letters import can_spell
from paths import DATA, ROOT

with (ROOT / "src/header/labels.tsv").open(encoding="utf-8") as _table:
    LABELS = {
        row["language"]: {meaning: text.split("|") for meaning, text in row.items()}
        for row in csv.DictReader(_table, delimiter="\t")
    }
SHARES = {"en": 14, "de": 4, "es": 3, "fr": 2, "ru": 2, "el": 1.5, "ja": 0.7, "gl": 0.5, "uk": 0.5, "bg": 0.5}
OWN_SCRIPT = {"ru": "ru_RU", "uk": "uk_UA", "bg": "bg_BG", "el": "el_GR"}
EVENTS = """
Open Open Open Chess Championship Championships Cup League Club Memorial Classic Festival Masters Challenge Trophy
Tournament Congress Junior Youth Senior Women Team School Scholastic State City County National International World
Spring Summer Autumn Fall Winter Rapid Blitz Swiss Quad Final Grand Prix Invitational Amateur Weekend Night Annual
Division Match Olympiad Rated FIDE U12 U1800 Ch Liga Torneo Campeonato Abierto Copa Ajedrez Escacs Obert Campionat
Schach Meisterschaft Pokal Turnier Bezirksliga Oberliga Jugend Tournoi Championnat Échecs Coupe Interclubs Scacchi
Campionato Xadrez Torneio Schaak Kampioenschap Toernooi Mistrzostwa Turniej Puchar Szachowy Přebor de of the del
""".split()
MONTHS = """
January February March April May June July August September October November December
Januar Februar März April Mai Juni Juli August September Oktober November Dezember
enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
janvier février mars avril mai juin juillet août septembre octobre novembre décembre
""".split()
ROMAN = "I II III IV V VI VII VIII IX X XI XII".split()
RESULTS = ["1-0", "0-1", "1/2-1/2"]


class Value(NamedTuple):
    written: str
    meant: str


@cache
def names() -> dict[str, dict[str, list[str]]]:
    """By locale, then `first` or `last`."""
    found: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    with gzip.open(DATA / "words/names.tsv.gz", "rt", encoding="utf-8") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            if can_spell(row["name"]) and len(row["name"]) < 14:
                found[row["locale"]][row["kind"]].append(row["name"])
    return {locale: kinds for locale, kinds in found.items() if len(kinds) == 2 and locale[:2] not in ("ja", "zh")}


@cache
def _openings() -> list[str]:
    with (DATA / "games/openings.tsv").open(encoding="utf-8") as table:
        parts = {p.strip() for row in csv.DictReader(table, delimiter="\t") for p in row["name"].split(":")}
    return sorted(part for part in parts if can_spell(part) and len(part) < 24)


def score(rng: Random, result: str, side: int) -> str:
    return rng.choice(["½", "½", "1/2", "1/2", "0.5", "0,5"]) if "/" in result else result.split("-")[side]


class Phrases:
    """One form's language, and the people who fill it in."""

    def __init__(self, rng: Random, last_year: int = 2025) -> None:
        self.rng, self.last_year = rng, last_year
        self.language = rng.choices(list(LABELS), [SHARES.get(code, 1) for code in LABELS])[0]
        self.capitals, self.colon = rng.random() < 0.35, rng.choice(["", "", ":", ":", " :"])

    def label(self, meaning: str, colon: bool = True) -> str:
        rng, choices = self.rng, LABELS[self.language][meaning]
        text = rng.choice(choices if meaning == "Other" or rng.random() < 0.4 else choices[:1])
        if meaning in ("Round", "Board") and rng.random() < 0.12:
            text += rng.choice([" No.", " Nr.", " no"])
        if meaning in ("White", "Black") and colon and rng.random() < 0.12:
            text = rng.choice(["{} ({})", "{1} {0}"]).format(text, LABELS[self.language]["Name"][-1])
        if self.language == "ja" and rng.random() < 0.5:
            text += rng.choice([" ", "/"]) + LABELS["en"][meaning][0]
        return (text.upper() if self.capitals else text) + self.colon * colon

    def name(self, kind: str = "last") -> str:
        rng, known = self.rng, names()
        latin = [locale for locale in known if locale not in ("mk_MK", *OWN_SCRIPT.values())]
        near = [locale for locale in latin if locale.startswith(self.language)]
        locale = OWN_SCRIPT.get(self.language) or rng.choice(near if near and rng.random() < 0.5 else latin)
        return spelling.name(rng) if locale in latin and rng.random() < 0.1 else rng.choice(known[locale][kind])

    def player(self) -> str:
        forms = ["{f} {l}"] * 5 + ["{l}, {f}", "{l} {f}", "{f[0]}. {l}", "{l} {f[0]}.", "{l}", "{f}"]
        return self.rng.choice(forms).format(f=self.name("first"), l=self.name())

    def event(self) -> str:
        rng = self.rng
        words = [rng.choice(EVENTS) for _ in range(rng.randint(1, 2) * (self.language not in OWN_SCRIPT))]
        short = "".join(rng.choices("ABCDEFGHIJKLMNOPQRSTUVWXYZ", k=rng.randint(2, 4)))
        words.insert(rng.randint(0, len(words)), short if words and rng.random() < 0.25 else self.name())
        first = rng.choice([f"{rng.randint(4, 60)}th", f"{rng.randint(1, 40)}.", rng.choice(ROMAN)])
        year = rng.choice([str(self.year()), str(self.year()), f"{self.year() % 100:02}"])
        return " ".join([first] * (rng.random() < 0.15) + words + [year] * (rng.random() < 0.35))

    def year(self) -> int:
        return self.rng.randint(2005, self.last_year) if self.rng.random() < 0.7 else self.rng.randint(1850, 2004)

    def date(self) -> Value:
        rng = self.rng
        day, month, year = rng.randint(1, 28), rng.randint(1, 12), self.year()
        day = rng.randint(29, 30 + (month in (1, 3, 5, 7, 8, 10, 12))) if month != 2 and rng.random() < 0.1 else day
        word = MONTHS[month - 1 + 12 * {"de": 1, "es": 2, "fr": 3}.get(self.language, 0)]
        word = word[:3] if rng.random() < 0.5 else word
        pad, stop = rng.choice([1, 2]), rng.choice("///..-")
        d, m = f"{day:0{pad}}", f"{month:0{pad}}"
        y = f"{year % 100:02}" if year >= 1950 and rng.random() < 0.5 else str(year)
        american = self.language == "en" and stop != "." and rng.random() < 0.6
        th = {1: "st", 2: "nd", 3: "rd"}.get(day if day < 20 else day % 10, "th")
        forms = [stop.join([m, d, y] if american else [d, m, y])] * 10 + [f"{year}{stop}{month:02}{stop}{day:02}"]
        forms += [f"{day} {word} {y}", f"{day}{stop}{ROMAN[month - 1]}{rng.choice([stop, ' '])}{y}"]
        forms += [f"{word} {day}{rng.choice(['', ',', th])} {year}"] * (3 * (self.language == "en"))
        return Value(rng.choice(forms), f"{year}.{month:02}.{day:02}")

    def result(self, result: str) -> str:
        half = score(self.rng, result, 0)
        sides = [half, half] if "/" in result else result.split("-")
        return half if "/" in result and self.rng.random() < 0.3 else self.rng.choice([*"---:", " - "]).join(sides)

    def value(self, meaning: str) -> Value:
        rng = self.rng
        if meaning == "Date":
            return self.date()
        minutes, more = rng.choice([3, 5, 10, 15, 25, 30, 45, 60, 90, 120]), rng.choice([2, 3, 5, 10, 30])
        timed = ["{0}+{1}", "{0}+{1}", "{0}'+{1}", "G/{0}", "G{0} d{1}", "{0} min", "{0}/{1}", "G/{0}+{1}"]
        number = {"Round": rng.choice([9, 9, 9, 15, 40]), "Board": rng.choice([9, 40, 99, 400])}
        if meaning in number or meaning == "Elo":
            text = str(rng.randint(1, number[meaning]) if meaning in number else rng.randint(600, 2800))
        elif meaning == "TimeControl":
            text = rng.choice(timed).format(minutes, more)
        elif meaning == "Other":
            text = rng.choice([rng.choice(_openings()), self.name(), str(rng.randrange(10 ** rng.randint(1, 8)))])
        else:
            text = {"Event": self.event, "Site": self.name}.get(meaning, self.player)()
        return Value(text, text)

    def prose(self) -> str:
        """A line of an address or an advertisement."""
        rng = self.rng
        site = f"www.{spelling.name(rng).lower()}.{rng.choice(['com', 'org', 'de', 'es'])}"
        phone = f"Tel. {rng.randint(10, 999)} {rng.randint(100, 999999)}"
        sentence = " ".join(self.name("first").lower() for _ in range(rng.randint(2, 4))).capitalize()
        street = f"{self.name()} {rng.randint(1, 200)}, {self.name()}"
        return rng.choice([site, phone, sentence, street, rng.choice(_openings()), f"{self.name()} & {self.name()}"])
