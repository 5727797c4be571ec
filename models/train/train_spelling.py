"""Counts which letters follow which in names, places and titles. `src/models/spelling.rs` reads the table."""

import math
import re
import unicodedata
from collections import Counter
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download

import phrases
from letters import can_spell
from paths import WORK

ORDER, BUCKETS, SLOTS = 6, 1 << 17, 4
# A slot has a check of ten bits over a cost of six, in steps of one in this many nats.
STEPS = 5
# What is taken off each count, and given to the shorter context.
DISCOUNT = 0.8


def plain_words(text: str) -> list[str]:
    bare = "".join(c for c in unicodedata.normalize("NFD", text.lower()) if not unicodedata.combining(c))
    return re.findall(r"[^\W\d_]+", bare) if can_spell(text) else []


def vocabulary() -> Counter[str]:
    """Each word with a count. A name that many locales have is a common one."""
    counts: Counter[str] = Counter()
    for kinds in phrases.names().values():
        counts.update({word for names in kinds.values() for name in names for word in plain_words(name)})
    # The commonest words of 104 Wikipedias. Those with a capital are places, people and the words of titles.
    common = Path(hf_hub_download("google-bert/bert-base-multilingual-cased", "vocab.txt")).read_text("utf-8").split()
    for rank, token in enumerate(common):
        if token.isalpha() and len(token) > 1 and (token[0].isupper() or rank < 20_000):
            counts.update(dict.fromkeys(plain_words(token), 1 + 4 * (rank < 20_000 and token[0].isupper())))
    titles = [word for labels in phrases.LABELS.values() for word in labels["Event"] + labels["InTitle"]]
    counts.update(dict.fromkeys(plain_words(" ".join(filter(can_spell, phrases.EVENTS + titles))), 60))
    return counts


def chances(words: Counter[str]) -> dict[str, float]:
    """For each run of letters, the probability of its last after the others: interpolated Kneser-Ney."""
    counts: list[Counter[str]] = [Counter() for _ in range(ORDER + 1)]
    for word, count in words.items():
        for end in range(2, len(word) + 3):
            run = f" {word} "[max(0, end - ORDER) : end]
            counts[len(run)][run] += count
    for length in range(ORDER, 1, -1):
        counts[length - 1].update(run[1:] for run in counts[length])
    found = {"": 1 / len(counts[1])}
    for runs in counts[1:]:
        totals: Counter[str] = Counter()
        for run, count in runs.items():
            totals[run[:-1]] += count
        kinds = Counter(run[:-1] for run in runs)
        for run, count in runs.most_common():
            found[run] = (count - DISCOUNT + DISCOUNT * kinds[run[:-1]] * found[run[1:]]) / totals[run[:-1]]
    del found[""]
    return found


def hashed(run: str) -> int:
    """FNV-1a, from the last letter back."""
    value = 0x811C9DC5
    for letter in reversed(run):
        value = (value ^ ord(letter)) * 0x01000193 & 0xFFFFFFFF
    return value


def main() -> None:
    table, lost = np.zeros((BUCKETS, SLOTS), "<u2"), 0
    found = chances(vocabulary())
    # Short and common runs come first, so a full bucket loses the long and rare ones.
    for run, chance in found.items():
        value = hashed(run)
        bucket = table[value >> 15]
        if bucket[-1]:
            lost += 1
        else:
            bucket[bucket.argmin()] = (value & 0x3FF) << 6 | min(63, max(1, round(-math.log(chance) * STEPS)))
    (WORK / "spelling.bin").write_bytes(table.tobytes())
    print(f"{len(found)} runs of letters, of which {lost} found no room")


if __name__ == "__main__":
    main()
