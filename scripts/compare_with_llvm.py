#!/usr/bin/env python3
"""Compares loopdl's recurrences, exact counts and bounds with those of LLVM's ScalarEvolution.

Answers that are spelled differently are compared by value, on seeded samples of small
numbers that satisfy the guards of the loop and lie in the ranges that both give them.
The exit status is 1 if any differ.
"""

from __future__ import annotations

import argparse
import csv
import hashlib
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import scev

HERE = Path(__file__).resolve().parent
# LLVM prints shared subterms in full, which can take gigabytes.
MAX_OUTPUT = 64 << 20
SAMPLES, TRIES = 24, 600
VERDICTS = ("same text", "same value", "undecided", "different", "missed", "only loopdl")
BOUND_VERDICTS = ("as tight", "tighter", "looser", "missed", "only loopdl")

FUNCTION = re.compile(r"Classifying expressions for: @(.*)")
DEFINITION = re.compile(rf"  ({scev.NAME}) = ")
EXPRESSION = re.compile(r"  -->  (.*?)(?: U: .*)?$")
RANGE = re.compile(r" U: \[(-?\d+),(-?\d+)\)")
COUNT = re.compile(rf"Loop ({scev.NAME}): (?:<multiple exits> )?backedge-taken count is (.*)")
MAXIMUM = re.compile(rf"Loop ({scev.NAME}): (?:<multiple exits> )?constant max backedge-taken count is i(\d+) (-?\d+|true|false)")
# A counter of 32 bits that does not wrap gives this bound, which says next to nothing.
SMALL = 2**31 - 2
GUARD = re.compile(r"(.*) (eq|ne|[su]l[te]) (.*)")


@dataclass
class Function:
    """Both sides' answers, keyed by kind and subject, and what is needed to evaluate them."""

    llvm: dict[tuple[str, str], str] = field(default_factory=dict)
    loopdl: dict[tuple[str, str], tuple[str, int]] = field(default_factory=dict)
    llvm_maxima: dict[str, int] = field(default_factory=dict)
    maxima: dict[str, int] = field(default_factory=dict)
    meanings: dict[str, str] = field(default_factory=dict)
    widths: dict[str, int] = field(default_factory=dict)
    ranges: dict[str, tuple[int, int]] = field(default_factory=dict)
    limits: dict[tuple[str, str], tuple[int, int]] = field(default_factory=dict)
    alignments: dict[str, int] = field(default_factory=dict)
    headers: dict[str, str] = field(default_factory=dict)
    parents: dict[str, str] = field(default_factory=dict)
    guards: dict[str, list[str]] = field(default_factory=dict)


Functions = defaultdict[tuple[str, str], Function]


def ask_llvm(path: Path, opt: str, cache: Path) -> str:
    """What `opt` prints for a module, kept under the hash of its bytes."""
    kept = cache / f"{hashlib.sha256(path.read_bytes()).hexdigest()}.txt"
    if not kept.exists():
        command = [opt, "-disable-output", "-passes=print<scalar-evolution>", str(path)]
        with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
            output = process.stderr.read(MAX_OUTPUT) if process.stderr else b""
            if len(output) == MAX_OUTPUT:
                process.kill()
        if process.returncode != 0:
            print(f"{path}: {opt} failed or printed too much", file=sys.stderr)
            return output.decode(errors="replace").rpartition("\n")[0]
        with tempfile.NamedTemporaryFile(dir=cache, delete=False) as partial:
            partial.write(output)
        os.replace(partial.name, kept)
    return kept.read_text(errors="replace")


def read_llvm(module: str, output: str, functions: Functions) -> None:
    function, value = Function(), ""
    for line in output.splitlines():
        if found := RANGE.search(line):
            function.ranges[value] = int(found[1]), int(found[2])
        if found := FUNCTION.match(line):
            function = functions[module, found[1]]
        elif found := DEFINITION.match(line):
            value = found[1]
        elif function.headers and (found := EXPRESSION.match(line)) and found[1] != value:
            expr = function.meanings[value] = scev.FLAGS.sub("", found[1])
            if expr.startswith("{") and expr.endswith(f"}}<{function.headers.get(value)}>"):
                function.llvm["recurrence", value] = expr
        elif found := COUNT.match(line):
            function.llvm["count", found[1]] = scev.FLAGS.sub("", found[2])
        elif found := MAXIMUM.match(line):
            function.llvm_maxima[found[1]] = scev.parse(found[3]).value % (1 << int(found[2]))


def ask_loopdl(arguments: argparse.Namespace) -> Functions:
    functions: Functions = defaultdict(Function)
    with tempfile.TemporaryDirectory() as out:
        command = [arguments.loopdl, "run", str(HERE / "compare_with_llvm.dl"), "--out", out]
        command += ["--jobs", str(arguments.jobs)]
        command += ["--rules", arguments.rules] if arguments.rules else []
        if subprocess.run([*command, *arguments.inputs], check=False).returncode not in (0, 1):
            sys.exit(2)

        def rows(relation: str) -> list[tuple[Function, list[str]]]:
            with open(Path(out, f"{relation}.csv"), newline="", errors="replace") as table:
                return [(functions[str(Path(row[0])), row[1]], row[2:]) for row in list(csv.reader(table))[1:]]

        for function, (subject, kind, _, expr, width) in rows("answer"):
            function.loopdl[kind, subject] = expr, int(width)
        for function, (value, expr, width) in rows("meaning"):
            function.widths[value] = int(width)
            if expr != value:
                function.meanings[value] = expr
        for function, (value, order, low, high) in rows("limits"):
            function.limits[value, order] = scev.parse(low).value, scev.parse(high).value
        for function, (pointer, alignment) in rows("aligned"):
            function.alignments[pointer] = int(alignment)
        for function, (loop, most) in rows("backedge_max"):
            function.maxima[loop] = int(most)
        for function, (phi, loop) in rows("header_phi"):
            function.headers[phi] = loop
        for function, (loop, parent) in rows("parent_loop"):
            function.parents[loop] = parent
        for function, (loop, known) in rows("premise"):
            function.guards[loop] = known[1:-1].split(", ")
    return functions


class Sample:
    """One choice of the values that neither side explains, as seen from inside a loop."""

    def __init__(self, function: Function, loop: str, rng: random.Random) -> None:
        self.function, self.rng = function, rng
        self.values: dict[str, int] = {}
        self.iterations: dict[str, int] = {}
        self.running = [loop]
        while self.running[-1] in function.parents:
            self.running.append(function.parents[self.running[-1]])

    def evaluate(self, expr: scev.Expr, width: int) -> int:
        width = scev.width_of(expr, self.function.widths) or width
        return scev.evaluate(expr, width, self.symbol, self.iteration)

    def symbol(self, name: str, width: int) -> int:
        if name not in self.values:
            # Set first, so that a meaning that leads back here ends.
            self.values[name] = self.draw(name, width)
            if meaning := self.function.meanings.get(name):
                self.values[name] = self.evaluate(scev.parse(meaning), width)
        return self.values[name]

    def draw(self, name: str, width: int) -> int:
        number = self.rng.randrange(-2, self.rng.choice((4, 40, 400))) * self.function.alignments.get(name, 1)
        if name not in self.function.ranges:
            return number
        low, high = self.function.ranges[name]
        size, offset = (high - low) % (1 << width), (number - low) % (1 << width)
        return low + offset % size if size else number

    def iteration(self, loop: str) -> int:
        if loop not in self.iterations:
            self.iterations[loop] = self.rng.randrange(5)
            if answer := self.function.loopdl.get(("count", loop)):
                last = self.evaluate(scev.parse(answer[0]), answer[1])
                running = min(last, self.iterations[loop])
                self.iterations[loop] = running if loop in self.running else last
        return self.iterations[loop]

    def is_in_range(self) -> bool:
        """Whether each value lies in loopdl's `value_range`, which its answers may rest on."""
        for name, bits in self.values.items():
            width = self.function.widths.get(name, 64)
            for order, number in ("unsigned", bits % (1 << width)), ("signed", scev.signed(bits % (1 << width), width)):
                low, high = self.function.limits.get((name, order), (number, number))
                if not low <= number <= high:
                    return False
        return True

    def satisfies(self, guard: tuple[scev.Expr, str, scev.Expr]) -> bool:
        """A guard on values that this sample has not needed is taken to hold."""
        left, predicate, right = guard
        if not any(part.name in self.values for side in (left, right) for part in side.walk()):
            return True
        widths = self.function.widths
        width = scev.width_of(left, widths) or scev.width_of(right, widths) or 64
        a, b = self.evaluate(left, width), self.evaluate(right, width)
        if predicate.startswith("s"):
            a, b = scev.signed(a, width), scev.signed(b, width)
        return {"eq": a == b, "ne": a != b, "lt": a < b, "le": a <= b}[predicate[-2:]]


def compare(function: Function, loop: str, llvm: str, loopdl: str, width: int) -> tuple[str, str]:
    """A verdict, and the sample that shows a difference."""
    if re.sub(r"^i\d+ ", "", llvm) == loopdl:
        return "same text", ""
    rng, agreed = random.Random(0), 0
    try:
        theirs, ours = scev.parse(llvm), scev.parse(loopdl)
        matches = (GUARD.fullmatch(guard) for it in Sample(function, loop, rng).running for guard in function.guards.get(it, []))
        guards = [(scev.parse(it[1]), it[2], scev.parse(it[3])) for it in matches if it]
        for _ in range(TRIES):
            sample = Sample(function, loop, rng)
            a, b = sample.evaluate(theirs, width), sample.evaluate(ours, width)
            if not all(map(sample.satisfies, guards)) or not sample.is_in_range():
                continue
            if a != b:
                return "different", f"{a} and {b} at {sample.values | sample.iterations}"
            agreed += 1
            if agreed == SAMPLES:
                break
    except (scev.Unreadable, RecursionError):
        return "undecided", ""
    return "same value" if agreed else "undecided", ""


def report_bounds(functions: Functions, listed: list[str]) -> None:
    """Any bound counts as found. A small one does only if loopdl's is no greater."""
    any_bound: Counter[str] = Counter()
    small: Counter[str] = Counter()
    for (module, name), function in sorted(functions.items()):
        for loop in sorted(function.llvm_maxima.keys() | function.maxima.keys()):
            llvm, loopdl = function.llvm_maxima.get(loop), function.maxima.get(loop)
            if llvm is None or loopdl is None:
                verdict = "only loopdl" if llvm is None else "missed"
            else:
                verdict = "as tight" if loopdl == llvm else "tighter" if loopdl < llvm else "looser"
            any_bound[verdict] += 1
            if llvm is not None and llvm < SMALL:
                small[verdict] += 1
            elif loopdl is not None and loopdl < SMALL:
                small["only loopdl"] += 1
            if verdict in listed:
                print(f"{verdict}: bound of {loop} in {name}, {module}: LLVM {llvm}, loopdl {loopdl}")
    print_rows(BOUND_VERDICTS, [("bounds", any_bound, ["missed"]), ("small bounds", small, ["missed", "looser"])])


def print_rows(verdicts: tuple[str, ...], rows: list[tuple[str, Counter[str], list[str]]]) -> None:
    """Each row has a title, a tally, and the verdicts that do not count as found."""
    print(f"{'':12}{'LLVM':>7}{'found':>9}" + "".join(f"{it:>13}" for it in verdicts))
    for title, tally, lacking in rows:
        total = tally.total() - tally["only loopdl"]
        share = f"{1 - sum(tally[it] for it in lacking) / total:.2%}" if total else "-"
        print(f"{title:12}{total:7}{share:>9}" + "".join(f"{tally[it]:13}" for it in verdicts))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help=".ll or .bc files, or folders")
    parser.add_argument("--loopdl", default=str(HERE.parent / "target/release/loopdl"), help="the binary (%(default)s)")
    parser.add_argument("--rules", help="a folder of rules in place of the built-in ones")
    parser.add_argument("--opt", default="opt-22", help="LLVM's opt (%(default)s)")
    parser.add_argument("--cache", type=Path, default=HERE.parent / "target/scalar-evolution", help="where opt's answers are kept, in a folder for each opt (%(default)s)")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1)
    parser.add_argument("--list", action="append", default=["different"], choices=sorted({*VERDICTS, *BOUND_VERDICTS}), help="print the answers with this verdict too")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    paths: list[Path] = []
    for path in map(Path, arguments.inputs):
        found = (it for it in path.rglob("*") if it.suffix in (".ll", ".bc") and it.is_file())
        paths += sorted(found) if path.is_dir() else [path]
    cache = arguments.cache / Path(arguments.opt).name
    cache.mkdir(parents=True, exist_ok=True)
    functions = ask_loopdl(arguments)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for path, output in zip(paths, pool.map(lambda it: ask_llvm(it, arguments.opt, cache), paths)):
            read_llvm(str(path), output, functions)

    tallies: dict[str, Counter[str]] = {"recurrence": Counter(), "count": Counter()}
    for (module, name), function in sorted(functions.items()):
        for kind, subject in sorted(function.llvm.keys() | function.loopdl.keys()):
            llvm, loopdl = function.llvm.get((kind, subject)), function.loopdl.get((kind, subject))
            if llvm and loopdl:
                verdict, sample = compare(function, function.headers.get(subject, subject), llvm, *loopdl)
            else:
                verdict, sample = "missed" if llvm else "only loopdl", ""
            tallies[kind][verdict] += 1
            if verdict in arguments.list:
                print(f"{verdict}: {kind} of {subject} in {name}, {module}")
                for side, text in (("LLVM", llvm), ("loopdl", loopdl and loopdl[0]), ("values", sample)):
                    if text:
                        print(f"  {side:7}{text[:400]}")

    print_rows(VERDICTS, [(kind + "s", tally, ["missed"]) for kind, tally in tallies.items()])
    report_bounds(functions, arguments.list)
    return int(any(tally["different"] for tally in tallies.values()))


if __name__ == "__main__":
    csv.field_size_limit(sys.maxsize)
    try:
        sys.exit(main())
    except OSError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
