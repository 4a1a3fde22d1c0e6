"""Serves models in OpenAI's chat format and passages in Tavily's, on loopback. It prints its origin once ready."""

import argparse
import json
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Lock
from typing import Any

from model import Model
from search import Index

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("models", nargs="+", help="names on Hugging Face, such as google/flan-t5-small")
parser.add_argument("--passages", help="JSON Lines with text and title, for /search")
parser.add_argument("--port", type=int, default=0)
arguments = parser.parse_args()

index = Index(arguments.passages) if arguments.passages else None
# A reply depends on its request alone, so one that several recordings need is computed once.
generators = {name: cache(Model(name).generate) for name in arguments.models}
# The seed and the head weights are shared state.
one_at_a_time = Lock()


def chat(body: dict[str, Any]) -> dict[str, Any]:
    if body["model"] not in generators:
        raise ValueError(f"the models served are {', '.join(generators)}")
    # T5 has no chat template.
    prompt = "\n\n".join(message["content"] for message in body["messages"])
    limit = body.get("max_tokens", 32)
    with one_at_a_time:
        text, read, written = generators[body["model"]](
            prompt, limit, body.get("temperature", 0), body.get("seed", 0), tuple(body.get("head_weights", ()))
        )
    message = {"role": "assistant", "content": text}
    return {
        "object": "chat.completion",
        "model": body["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": "length" if written == limit else "stop"}],
        "usage": {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written},
    }


def answer(path: str, body: dict[str, Any]) -> tuple[int, dict[str, Any]]:
    if path == "/v1/chat/completions":
        return 200, chat(body)
    if path == "/search" and index:
        return 200, {"query": body["query"], "results": index.search(body["query"], body.get("max_results", 5))}
    return 404, {"error": {"message": f"{path} is not served"}}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        try:
            status, reply = answer(self.path, json.loads(self.rfile.read(int(self.headers["content-length"]))))
        except (KeyError, TypeError, ValueError) as error:
            status, reply = 400, {"error": {"message": repr(error)}}
        content = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_: Any) -> None:
        """A line for each request would bury the study's own output."""


class Server(ThreadingHTTPServer):
    # The default of 5 is fewer than the trials that connect at once.
    request_queue_size = 128


with Server(("127.0.0.1", arguments.port), Handler) as server:
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
