"""An ordinary agent: the trial comes as JSON on standard input, and the result is the last line printed."""

import json
import os
import re
import sys

import httpx
from openai import OpenAI

trial = json.load(sys.stdin)
question, config = trial["question"], trial["config"]

# The client refuses to start without a key, although stored model calls need none.
openai = OpenAI(api_key=os.environ.get("OPENAI_API_KEY", "none"))


def ask(request):
    stream = openai.chat.completions.create(
        model=config["model"],
        messages=[
            {"role": "system", "content": config["prompt"]},
            {"role": "user", "content": f"{question['text']}\n\n{request}"},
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
        json={"query": query, "topic": "news", "end_date": question["asOf"][:10]},
        timeout=60,
    )
    response.raise_for_status()
    return response.json()["results"]


results = search(ask("Write one web search query for this question, and nothing else."))
articles = "\n\n".join(f"{result['title']}\n{result['content']}" for result in results)
rationale = ask(f'{articles}\n\nEnd with "Probability: " and a number from 0 to 1.')

stated = re.search(r"Probability:\W*?(\d*\.?\d+)\W*$", rationale)
if stated:
    print(json.dumps({"probability": float(stated[1]), "rationale": rationale}))
else:
    print(json.dumps({"abstain": "The model stated no probability."}))
