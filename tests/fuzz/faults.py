"""Run a fuzzer that prints each new kind of fault and goes on."""

import sys
import time
import traceback
from pathlib import Path

import atheris

SLOW_SECONDS = 5


def fuzz(run, make, options, **setup):
    """`make` turns bytes into what `run` is given."""
    seen = set()

    def one(data):
        text, began = make(data), time.process_time()
        try:
            run(text)
            assert time.process_time() - began < SLOW_SECONDS, "slow"
        except Exception as error:
            places = tuple(f"{Path(at.filename).name}:{at.lineno}" for at in traceback.extract_tb(error.__traceback__))
            if (key := (type(error), places[-2:], isinstance(error, AssertionError) and str(error))) not in seen:
                seen.add(key)
                print("FAULT", repr(error), *reversed(places[-4:]), repr(text), flush=True)

    atheris.Setup([sys.argv[0], *options], one, **setup)
    atheris.Fuzz()
