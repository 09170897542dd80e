#!/usr/bin/env python3
"""Measures taintlint beside conftest and ripgrep, and against itself on growing input.

usage: bench/run.py FOLDER [SECTION...]

It needs a release build, and conftest and rg on PATH. docs/benchmarks.md has the method.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import IO, Any, NamedTuple

import inputs

ROOT = Path(__file__).resolve().parent.parent
TAINTLINT = str(ROOT / "target/release/taintlint")
CHECK = [TAINTLINT, "check"]
CONFTEST = ["conftest", "test", "--policy", str(ROOT / "bench/peer-policy")]
missed: list[str] = []


class Cost(NamedTuple):
    cpu: float
    wall: float
    mebibytes: float


def once(command: list[str]) -> Cost:
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        said = errors.read().decode(errors="replace")
    if child.returncode not in (0, 1) or said.startswith("Error"):
        sys.exit(f"{' '.join(command[:4])} failed: {said}")
    return Cost(
        usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))
    )


def measure(commands: dict[str, list[str]], runs: int = 15) -> list[Cost]:
    """The median of each command. They take turns, so that a change in load hits all alike."""
    rounds = [[once(command) for command in commands.values()] for _ in range(runs)]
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


def parseable(folder: Path) -> list[str]:
    """conftest gives up on a run at the first file that it cannot parse, so it gets only the others."""
    report = subprocess.run([*CHECK, "--format=json", str(folder)], capture_output=True, check=False).stdout
    unread = {
        it["path"] for it in json.loads(report)["findings"] if it["rule"] in ("invalid-yaml", "unresolved-placeholder")
    }
    files = (path for path in folder.rglob("*") if path.suffix in (".yaml", ".yml", ".json") and path.is_file())
    return [str(path) for path in files if path.stat().st_size > 0 and str(path) not in unread]


def peers(folder: Path, _: Path) -> None:
    ours, grep = measure(
        {"taintlint check": [*CHECK, str(folder)], "rg -c toleration": ["rg", "-c", "toleration", str(folder)]}, 31
    )
    (peer,) = measure({"conftest test": CONFTEST + parseable(folder)}, 1)
    bar("conftest's CPU over ours", peer.cpu / ours.cpu, least=100)
    bar("our CPU over ripgrep's", ours.cpu / grep.cpu, most=2.5)
    bar("MiB", ours.mebibytes, most=64)


def hook(_: Path, __: Path) -> None:
    file = str(ROOT / "fixtures/example/app.yaml")
    ours, peer = measure({"taintlint check": [*CHECK, file], "conftest test": [*CONFTEST, file]}, 31)
    bar("conftest's CPU over ours, one small file", peer.cpu / ours.cpu, least=15)


def threads(folder: Path, scratch: Path) -> None:
    for name, path in [
        ("the folder", str(folder)),
        ("20,000 documents", inputs.stream(scratch / "a.yaml", 20_000, inputs.VALID)),
    ]:
        one, two = measure({f"{name}, --jobs {jobs}": [*CHECK, f"--jobs={jobs}", path] for jobs in (1, 2)})
        bar(f"speed-up on {name}", one.wall / two.wall, least=1.6)


def growth(folder: Path, scratch: Path) -> None:
    for copy in range(10):
        shutil.copytree(folder, scratch / f"copies/{copy}", symlinks=True)
    pairs = {
        "copies of the folder": [str(scratch / "copies/0"), str(scratch / "copies")],
        "3,000 findings in a file": [inputs.stream(scratch / f"f{n}.yaml", n, inputs.FAULTY) for n in (3_000, 30_000)],
        "3,000 tolerations in a list": [inputs.long_list(scratch / f"t{n}.yaml", n) for n in (3_000, 30_000)],
    }
    for name, (small, large) in pairs.items():
        one, ten = measure({f"1 x {name}": [*CHECK, small], f"10 x {name}": [*CHECK, large]}, 9)
        bar(f"time for 10 x {name}", ten.wall / one.wall, most=11)
        bar(f"MiB for 10 x {name}", ten.mebibytes, most=128)


def cluster(_: Path, scratch: Path) -> None:
    nodes = inputs.nodes(scratch / "nodes.yaml", 5_000)
    apps = inputs.write(scratch / "apps.yaml", map(inputs.placed, range(5_000)))
    commands = {
        "check": [*CHECK, nodes, apps],
        "check --cluster": [*CHECK, apps, "--cluster", nodes],
        "place": [TAINTLINT, "place", nodes, apps],
    }
    plain, *others = measure(commands)
    for name, cost in zip(list(commands)[1:], others):
        bar(f"{name} over check, CPU or wall", max(cost.cpu / plain.cpu, cost.wall / plain.wall), most=3)


def dump(_: Path, scratch: Path) -> None:
    measure({"check, a node dump of 200 MB": [*CHECK, inputs.dump(scratch / "dump.yaml", 200)]}, 1)


def send(pipe: IO[bytes], method: str, params: dict[str, Any], **more: int) -> None:
    body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
    pipe.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    length = int(pipe.readline().split(b":")[1])
    pipe.readline()
    return pipe.read(length)


def editor(_: Path, scratch: Path) -> None:
    text = "".join(inputs.workload(n, f"tolerations:\n{inputs.VALID if n % 10 else inputs.FAULTY}") for n in range(87))
    file = Path(inputs.write(scratch / "a.yaml", [text]))
    (process,) = measure({f"check, {len(text.splitlines())} lines": [*CHECK, str(file)]}, 101)
    with subprocess.Popen([TAINTLINT, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdin and server.stdout
        send(server.stdin, "initialize", {"capabilities": {}}, id=1)
        receive(server.stdout)
        send(server.stdin, "textDocument/didOpen", {"textDocument": {"uri": file.as_uri(), "text": text}})
        receive(server.stdout)
        waits = []
        for version in range(101):
            change = {
                "textDocument": {"uri": file.as_uri(), "version": version},
                "contentChanges": [{"text": f"{text}# {version}"}],
            }
            start = time.perf_counter()
            send(server.stdin, "textDocument/didChange", change)
            reply = receive(server.stdout)
            waits.append(time.perf_counter() - start)
            assert b"invalid-effect" in reply
    print(f"  {'from a change to its diagnostics':44} {'':18} wall {median(waits) * 1e3:9.1f} ms")
    bar("the editor's wait over one process", median(waits) / process.wall, most=1)


def main() -> int:
    sections: dict[str, Callable[[Path, Path], None]] = {
        it.__name__: it for it in (peers, hook, threads, growth, cluster, editor, dump)
    }
    if len(sys.argv) < 2 or not Path(sys.argv[1]).is_dir() or not set(sys.argv[2:]) <= set(sections):
        sys.exit(f"{__doc__}\nsections: {', '.join(sections)}")
    for name in sys.argv[2:] or sections:
        print(name)
        with tempfile.TemporaryDirectory() as scratch:
            sections[name](Path(sys.argv[1]).resolve(), Path(scratch))
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
