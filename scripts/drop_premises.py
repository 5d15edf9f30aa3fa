#!/usr/bin/env python3
"""Tests the tests: drops one premise at a time from the rules, and sees whether an expectation fails.

    scripts/drop_premises.py target/release/loopdl [rules/ranges/edges.dl ...]

For each premise that can go unnoticed, it prints the place, and the rows that the tests' own inputs
gain or lose without it. Such a row is a near miss that lacks its expectation.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from os import cpu_count
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
TESTS = ("tests/cases", "tests/rules", "tests/runnable", "facts")
MODULES = sorted(str(file) for path in TESTS for file in (PROJECT / path).rglob("*.ll"))
SOURCES = sorted(str(file) for path in TESTS for file in (PROJECT / path).rglob("*.c"))
# The rules that make claims or decide legality. The others word, blame, rank or plan.
FOLDERS = ("recurrence", "ranges", "memory", "calls", "dependence", "counters", "interchange")
FILES = ("base.dl", "pointers.dl", "fold.dl", "lcssa.dl", "latch.dl")
NOT_LEGALITY = ("profit.dl", "verdict.dl", "plan.dl")
RELATIONS = (
    "addrec,addrec_nowrap,evolution,backedge_count,backedge_bound,backedge_max,exit_value,impossible_edge,"
    "value_range,invariant,clobber,parallel,carried_dependence,monotonic,monotonic_step,monotonic_edge,"
    "monotonic_value,monotonic_direction,compress_store,expand_load,interchangeable,foldable,fold_blocked,needs_lcssa"
)
TOKEN = re.compile(r'//[^\n]*|"(?:[^"\\]|\\.)*"|:-|\.\.|\.(?=\s|$)|[(){}\[\],;]')
# A request only limits the work.
REQUEST = re.compile(r"wanted_|wants_|worth_|to_solve|to_close")
SECONDS = 10


@dataclass(frozen=True)
class Premise:
    file: Path
    line: int
    text: str
    file_without_it: str


def conjunctions(source: str) -> Iterator[list[tuple[int, int]]]:
    """The spans of the premises of each alternative of each rule."""
    depth, start, spans = 0, None, list[tuple[int, int]]()
    for token in TOKEN.finditer(source):
        mark = token[0]
        depth += (mark in ("(", "{", "[")) - (mark in (")", "}", "]"))
        if mark == ":-":
            start = token.end()
        elif start is not None and depth == 0 and mark in (",", ";", "."):
            spans.append((start, token.start()))
            start = None if mark == "." else token.end()
            if mark != ",":
                yield spans
                spans = []


def premises(file: Path) -> Iterator[Premise]:
    source = file.read_text()
    for spans in conjunctions(source):
        for place, (start, end) in enumerate(spans if len(spans) > 1 else []):
            text = " ".join(re.sub(r"//[^\n]*", "", source[start:end]).split())
            # One of the commas beside it goes too.
            rest = source[: start - 1] + source[end:] if place > 0 else source[:start] + source[end + 1 :]
            if not REQUEST.match(text):
                yield Premise(file, source.count("\n", 0, end) + 1, text, rest)


def judge(loopdl: str, premise: Premise) -> tuple[str, str]:
    """The verdict, and the rows that differ."""
    with tempfile.TemporaryDirectory() as scratch:
        rules = shutil.copytree(PROJECT / "rules", Path(scratch, "rules"))
        (rules / premise.file.relative_to(PROJECT / "rules")).write_text(premise.file_without_it)

        def run(*arguments: str) -> "subprocess.CompletedProcess[str]":
            command = [loopdl, *arguments, "--rules", str(rules), "--jobs", "1", "--max-rows", "200000"]
            return subprocess.run(command, capture_output=True, text=True, timeout=SECONDS)

        try:
            # Compiling the sources takes longest, so they go last.
            status = run("test", *MODULES).returncode or run("test", *SOURCES).returncode
            if status != 0:
                return ("caught" if status == 1 else "needed to compile"), ""
            rows = run("diff", "--relations", RELATIONS, *MODULES)
        except subprocess.TimeoutExpired:
            return "caught", ""
        return ("missed, with other rows", rows.stdout) if rows.returncode else ("missed, with the same rows", "")


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    rules = PROJECT / "rules"
    usual = [file for folder in FOLDERS for file in sorted((rules / folder).glob("*.dl"))]
    usual = [file for file in usual if file.name not in NOT_LEGALITY] + [rules / file for file in FILES]
    chosen = [premise for file in [Path(it).resolve() for it in sys.argv[2:]] or usual for premise in premises(file)]
    tally = Counter[str]()
    with ThreadPoolExecutor(cpu_count()) as pool:
        for premise, (verdict, rows) in zip(chosen, pool.map(lambda it: judge(sys.argv[1], it), chosen)):
            tally[verdict] += 1
            if verdict.startswith("missed"):
                print(f"{premise.file.relative_to(PROJECT)}:{premise.line}: {verdict}: {premise.text}\n{rows}", end="")
    for verdict, count in tally.most_common():
        print(f"{count:6} {verdict}")


if __name__ == "__main__":
    main()
