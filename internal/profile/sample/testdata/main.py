"""Runs the samples, which the test puts in a folder for each profile, on the requests in stdin."""

import json
import sys
from importlib import import_module

requests = json.load(sys.stdin.buffer)
print(json.dumps([import_module(r["profile"] + ".verify").verify(r["secret"], r["headers"], r["body"].encode()) for r in requests]))
