"""Times sequential POSTs by `requests`, and writes the rate to a file."""

import json
import sys
import time

import requests

url, how, count, report = sys.argv[1:]
post = requests.Session().post if how == "session" else requests.post
start = time.perf_counter()
for n in range(int(count)):
    assert len(post(url, json={"query": f"query {n}"}).json()["results"]) == 5
with open(report, "w") as file:
    json.dump(int(count) / (time.perf_counter() - start), file)
print(0.5)
