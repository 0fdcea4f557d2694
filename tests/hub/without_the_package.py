"""Loads a checkpoint by its own code, saves and pushes it again, and prints what each copy answers."""

import json
import sys

from transformers import pipeline

if __name__ == "__main__":
    sys.modules["mgnet_ctr"] = None  # Any import of the package now fails.
    name, folder, rows = sys.argv[1:]
    check = pipeline("ctr-entailment", model=name, trust_remote_code=True)
    check.save_pretrained(folder)
    check.push_to_hub("fictional/again")
    saved = pipeline("ctr-entailment", model=folder, trust_remote_code=True)
    print(json.dumps([each(json.loads(rows)) for each in (check, saved)]))
