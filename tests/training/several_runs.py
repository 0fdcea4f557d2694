"""Trains once for each command line in a JSON list, so that one launch serves many runs."""

import json
import os
import sys

from mgnet_ctr.training.run import train

if __name__ == "__main__":
    print(f"processes: {os.environ.get('WORLD_SIZE')}")
    for command_line in json.loads(sys.argv[1]):
        train(command_line)
