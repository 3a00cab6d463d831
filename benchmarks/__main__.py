"""`python -m benchmarks [TOPIC [WORD]]`: every topic, one, or its jobs with WORD in their name.

`python -m benchmarks scripts` times whole scripts instead, and has options of its own: see its `--help`.
"""

import os
import sys
from importlib import import_module
from pathlib import Path

from benchmarks.harness import run

if __name__ == "__main__":
    if sys.argv[1:2] == ["scripts"]:
        # The peak memory of a child counts from its parent's, so the parent must be a small process.
        os.execv(sys.executable, [sys.executable, "-m", "benchmarks.scripts", *sys.argv[2:]])
    files = sorted(Path(__file__).parent.glob("[a-z]*.py"))
    topics = sys.argv[1:2] or [
        file.stem for file in files if "\ndef jobs(" in file.read_text(encoding="utf-8")
    ]
    jobs = (job for topic in topics for job in import_module(f"benchmarks.{topic}").jobs())
    agreed = [run(job) for job in jobs if all(word in job.name for word in sys.argv[2:])]
    sys.exit(not all(agreed))
