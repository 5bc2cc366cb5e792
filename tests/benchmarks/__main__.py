"""`make bench`, or `make bench ARGS="fit keys"` for some. Run it on an otherwise idle machine."""

import argparse
import os
import tempfile
from importlib import import_module

PARTS = ("fit", "keys", "every_key", "train", "trials", "methods", "families", "everyday", "first_use")

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", help=", ".join(PARTS))
parser.add_argument("--stock", required=True, help="a Python that has textual-plotext")
parser.add_argument("--other", help="for first_use: a Python that has another release installed")
options = parser.parse_args()
with tempfile.TemporaryDirectory() as options.folder:
    os.environ["XDG_STATE_HOME"] = options.folder
    for part in options.parts or PARTS:
        module = import_module(f"benchmarks.{part}")
        print(f"\n== {part}: {module.__doc__}", flush=True)
        module.main(options)
