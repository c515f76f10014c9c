"""Runs the verify function of docs/verifying.md, which the test puts beside this file, on the requests in stdin."""

import json
import sys

from verify import verify

requests = json.load(sys.stdin.buffer)
print(json.dumps([verify(r["secret"], r["headers"], r["body"].encode()) for r in requests]))
