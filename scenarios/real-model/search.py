"""BM25 over a file of passages."""

import json
import math
import re
import unicodedata
from collections import Counter, defaultdict
from typing import Any

K1, B = 1.2, 0.75


def words(text: str) -> list[str]:
    return re.findall(r"\w+", unicodedata.normalize("NFC", text).casefold())


def read_passages(path: str) -> list[dict[str, str]]:
    form = f'{path} needs a passage on each line, in UTF-8, as in {{"title": "...", "text": "..."}}.'
    passages = []
    with open(path, "rb") as lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            try:
                passage = json.loads(line)
                passages.append({"title": passage.get("title") or "", "text": passage["text"].strip()})
            except (ValueError, KeyError, AttributeError):
                raise SystemExit(f"{form} Line {number} is not one.") from None
    if not passages:
        raise SystemExit(form)
    return passages


class Index:
    def __init__(self, path: str) -> None:
        self.passages = read_passages(path)
        counts = [Counter(words(f"{passage['title']} {passage['text']}")) for passage in self.passages]
        lengths = [sum(count.values()) for count in counts]
        mean_length = sum(lengths) / len(lengths)
        self.postings: dict[str, dict[int, float]] = defaultdict(dict)
        for row, count in enumerate(counts):
            damping = K1 * (1 - B + B * lengths[row] / mean_length)
            for word, times in count.items():
                self.postings[word][row] = times * (K1 + 1) / (times + damping)

    def search(self, query: str, count: int) -> list[dict[str, Any]]:
        """The best passages, as Tavily's results."""
        scores: dict[int, float] = defaultdict(float)
        for word in words(query):
            rows = self.postings.get(word, {})
            rarity = math.log(1 + (len(self.passages) - len(rows) + 0.5) / (len(rows) + 0.5))
            for row, weight in rows.items():
                scores[row] += rarity * weight
        return [
            {
                "url": f"https://passages.invalid/{row}",
                "title": self.passages[row]["title"],
                "content": self.passages[row]["text"],
                "score": scores[row],
            }
            for row in sorted(scores, key=lambda row: (-scores[row], row))[:count]
        ]
