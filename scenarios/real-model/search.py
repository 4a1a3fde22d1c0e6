"""BM25 over a file of passages."""

import json
import math
import re
from collections import Counter, defaultdict
from typing import Any

K1, B = 1.2, 0.75


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


class Index:
    def __init__(self, path: str) -> None:
        """Each line of the file is a JSON object with `text`, and optionally `title`."""
        with open(path, encoding="utf-8-sig") as lines:
            self.passages = [{"title": "", **json.loads(line)} for line in lines if line.strip()]
        if not self.passages or not all(isinstance(passage.get("text"), str) for passage in self.passages):
            raise SystemExit(f'{path} needs a passage on each line, as in {{"title": "...", "text": "..."}}.')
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
