"""Stands for a user's existing agent, which knows nothing of samefacts."""

import json
import os
from typing import Any
from urllib.request import urlopen


def post(url: str, body: object) -> Any:
    with urlopen(url, json.dumps(body).encode()) as response:
        return json.load(response)


def forecast(question: str, prompt: str) -> float:
    results = post(f"{os.environ['SEARCH_URL']}/search", {"query": question})["results"]
    articles = "\n".join(result["content"] for result in results)
    messages = [{"role": "system", "content": prompt}, {"role": "user", "content": f"{question}\n\n{articles}"}]
    reply = post(f"{os.environ['MODEL_URL']}/v1/chat/completions", {"model": "small", "messages": messages})
    return float(reply["choices"][0]["message"]["content"].split("Probability: ")[1])
