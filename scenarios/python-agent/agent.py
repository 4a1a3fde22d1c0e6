"""An ordinary agent: samefacts calls `forecast` with each trial, and records its HTTP."""

import os
import re
from datetime import date

import httpx
from openai import OpenAI

# The client refuses to start without a key, although stored model calls need none.
openai = OpenAI(api_key=os.environ.get("OPENAI_API_KEY", "none"))


def ask(trial, request):
    config = trial["config"]
    stream = openai.chat.completions.create(
        model=config["model"],
        messages=[
            {"role": "system", "content": config["prompt"]},
            {"role": "user", "content": f"{trial['question']['text']}\n\n{request}"},
        ],
        stream=True,
        stream_options={"include_usage": True},
        **config["params"],
    )
    return "".join(chunk.choices[0].delta.content or "" for chunk in stream if chunk.choices)


def search(query):
    response = httpx.post(
        "https://api.tavily.com/search",
        headers={"Authorization": f"Bearer {os.environ.get('TAVILY_API_KEY', 'none')}"},
        json={"query": query, "topic": "news", "end_date": date.today().isoformat()},
        timeout=60,
    )
    response.raise_for_status()
    return response.json()["results"]


def forecast(trial):
    results = search(ask(trial, "Write one web search query for this question, and nothing else."))
    articles = "\n\n".join(f"{result['title']}\n{result['content']}" for result in results)
    rationale = ask(trial, f'{articles}\n\nEnd with "Probability: " and a number from 0 to 1.')
    stated = re.search(r"Probability:\W*?(\d*\.?\d+)\W*$", rationale)
    if not stated:
        return {"abstain": "The model stated no probability."}
    return {"probability": float(stated[1]), "rationale": rationale}
