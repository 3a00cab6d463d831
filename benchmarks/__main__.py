"""Times Rumbo beside its peers: every topic, one topic, or those of its jobs that have each WORD in their name.

The inputs are made up, unless --data names a folder of public data; benchmarks/inputs/__init__.py lists its files.
`python -m benchmarks scripts` times whole scripts instead, and has options of its own: see its `--help`.
"""

import argparse
import os
import sys
from importlib import import_module
from pathlib import Path


def main():
    files = sorted(Path(__file__).parent.glob("[a-z]*.py"))
    topics = [file.stem for file in files if "\ndef jobs(" in file.read_text(encoding="utf-8")]
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("topic", nargs="?", choices=topics)
    parser.add_argument("words", nargs="*", metavar="WORD")
    parser.add_argument(
        "--data",
        metavar="FOLDER",
        default=os.environ.get("RUMBO_BENCH_DATA"),
        help="the folder of public data and yardsticks; by default $RUMBO_BENCH_DATA",
    )
    parser.add_argument("--list", action="store_true", help="print the names of the jobs, and run none")
    options = parser.parse_intermixed_args()
    if options.data:
        if not Path(options.data, "data").is_dir():
            parser.error(f"{options.data} has no folder called data")
        # The harness reads this when it is imported, here and in the process of each entry.
        os.environ["RUMBO_BENCH_DATA"] = str(Path(options.data).resolve())

    from benchmarks.harness import run
    from benchmarks.inputs import make_stand_ins

    make_stand_ins()
    jobs = [
        job
        for topic in ([options.topic] if options.topic else topics)
        for job in import_module(f"benchmarks.{topic}").jobs()
        if all(word in job.name for word in options.words)
    ]
    if not jobs:
        parser.error("no job has those words in its name; --list prints the names")
    if options.list:
        print(*(job.name for job in jobs), sep="\n")
        return 0
    went_well = [run(job) for job in jobs]
    return 0 if all(went_well) else 1


if __name__ == "__main__":
    if sys.argv[1:2] == ["scripts"]:
        # The peak memory of a child counts from its parent's, so the parent must be a small process.
        os.execv(sys.executable, [sys.executable, "-m", "benchmarks.scripts", *sys.argv[2:]])
    sys.exit(main())
