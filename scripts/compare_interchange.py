#!/usr/bin/env python3
"""Of the functions in which LLVM's loop-interchange swaps a nest, lists those in which
loopdl finds no nest interchangeable. Fails if they are more than 30%."""

import argparse
import csv
import re
import subprocess
import sys
import tempfile
from pathlib import Path

SWAPPED = re.compile(r"^--- !Passed\n(?:.*\n)*?Function: +'?([^'\n]+)", re.MULTILINE)


def swapped_by_llvm(module: Path, scratch: Path) -> set[str]:
    remarks = scratch / "remarks.yaml"
    command = ["opt-22", "-passes=loop-interchange", "-cache-line-size=64", "-disable-output"]
    ran = subprocess.run([*command, f"-pass-remarks-output={remarks}", module], capture_output=True)
    return set(SWAPPED.findall(remarks.read_text())) if ran.returncode == 0 else set()


def rows(table: Path, function: str) -> list[dict[str, str]]:
    with table.open(newline="") as lines:
        return [row for row in csv.DictReader(lines) if row["function"].strip('"') == function]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="searched for .ll files")
    parser.add_argument("--loopdl", default="loopdl", help="the binary to compare")
    arguments = parser.parse_args()

    total = agreed = 0
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for module in sorted(arguments.folder.rglob("*.ll")):
            functions = swapped_by_llvm(module, scratch)
            if functions:
                relations = "--relations=interchangeable,interchange_blocked"
                command = [arguments.loopdl, "analyze", module, relations, "--out", scratch]
                subprocess.run(command, check=True, capture_output=True)
            for function in sorted(functions):
                total += 1
                if rows(scratch / "interchangeable.csv", function):
                    agreed += 1
                    continue
                reasons = [row["reason"] for row in rows(scratch / "interchange_blocked.csv", function)]
                print(f"{module}: @{function}: {'; '.join(reasons)}")
    print(f"{agreed} of {total} functions have an interchangeable nest")
    return 0 if total and agreed >= 0.7 * total else 1


if __name__ == "__main__":
    sys.exit(main())
