"""What a command costs, and whether that meets its goal."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
TAINTLINT = os.environ.get("TAINTLINT", str(ROOT / "target/release/taintlint"))
CHECK = [TAINTLINT, "check"]
missed: list[str] = []


class Cost(NamedTuple):
    cpu: float
    wall: float
    mebibytes: float


def once(command: list[str], refusal: str | None = None) -> Cost:
    """With `refusal`, the command has to fail with those words."""
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        said = errors.read().decode(errors="replace")
    has_failed = child.returncode not in (0, 1) or said.startswith("Error")
    if has_failed != bool(refusal) or refusal and refusal not in said:
        sys.exit(f"{' '.join(command[:4])} exited {child.returncode}: {said}")
    return Cost(
        usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))
    )


def measure(commands: dict[str, list[str]], runs: int = 15, refusal: str | None = None) -> list[Cost]:
    """The median of each command. They take turns, so that a change in load hits all alike."""
    rounds = [[once(command, refusal) for command in commands.values()] for _ in range(runs)]
    costs = [Cost(*map(median, zip(*own))) for own in zip(*rounds)]
    for name, cost in zip(commands, costs):
        print(f"  {name:44} CPU {cost.cpu * 1e3:9.1f} ms   wall {cost.wall * 1e3:9.1f} ms   {cost.mebibytes:6.0f} MiB")
    return costs


def bar(name: str, value: float, least: float = 0, most: float = float("inf")) -> None:
    is_met = least <= value <= most
    print(
        f"  {'ok  ' if is_met else 'MISS'} {name}: {value:.2f} ({f'at least {least}' if least else f'at most {most}'})"
    )
    if not is_met:
        missed.append(name)
