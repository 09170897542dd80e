#!/usr/bin/env python3
"""Measures taintlint beside conftest and ripgrep, and against itself on growing input.

usage: bench/run.py FOLDER [SECTION...]

It needs a release build, or TAINTLINT naming one, and conftest and rg on PATH.
docs/benchmarks.md has the method.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import inputs
from cost import CHECK, ROOT, TAINTLINT, bar, measure, missed
from server import editor, long_session, typing
from shapes import limits, shapes

CONFTEST = ["conftest", "test", "--policy", str(ROOT / "bench/peer-policy")]


def parseable(folder: Path) -> list[str]:
    """conftest gives up on a run at the first file that it cannot parse, so it gets only the others."""
    found = (path for path in folder.rglob("*") if path.suffix in (".yaml", ".yml", ".json") and path.is_file())
    files = [str(path) for path in found if path.stat().st_size > 0]
    report = subprocess.run([*CHECK, "--format=json", *files], capture_output=True, check=False).stdout
    findings = json.loads(report)["findings"]
    unread = {one["path"] for one in findings if one["rule"] in ("invalid-yaml", "unresolved-placeholder")}
    return [file for file in files if file not in unread and "/templates/" not in file]


def peers(folder: Path, _: Path) -> None:
    ours, grep = measure(
        {"taintlint check": [*CHECK, str(folder)], "rg -c toleration": ["rg", "-c", "toleration", str(folder)]}, 31
    )
    (peer,) = measure({"conftest test": CONFTEST + parseable(folder)}, 1)
    bar("conftest's CPU over ours", peer.cpu / ours.cpu, least=100)
    bar("our CPU over ripgrep's", ours.cpu / grep.cpu, most=2.5)
    bar("MiB", ours.mebibytes, most=64)


def hook(folder: Path, scratch: Path) -> None:
    """One named file, in a git repository that holds FOLDER. All of that is read."""
    top = inputs.repository_with(folder, scratch)
    commands = {
        "taintlint check, a workload": [*CHECK, str(top / "ours/app.yaml")],
        "rg -c toleration, the repository": ["rg", "-c", "toleration", str(top)],
    }
    ours, grep = measure(commands, 31)
    bar("our CPU for a workload over ripgrep's", ours.cpu / grep.cpu, most=3.5)


def fleet(_: Path, scratch: Path) -> None:
    trees = {f"{count} clusters of 20 pools, 200 releases": inputs.fleet(scratch / str(count), count) for count in (5, 50)}
    one, ten = measure({name: [*CHECK, tree] for name, tree in trees.items()}, 9)
    bar("time for 10 x 5 clusters", ten.wall / one.wall, most=11)
    bar("MiB for 50 clusters", ten.mebibytes, most=256)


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


def terraform(folder: Path, scratch: Path) -> None:
    """For a FOLDER that is a repository of Terraform; any other is passed over."""
    if not any(folder.rglob("*.tf")):
        return
    ours, grep = measure({"taintlint check": [*CHECK, str(folder)], "rg -c taint": ["rg", "-c", "taint", str(folder)]}, 31)
    bar("our CPU over ripgrep's", ours.cpu / grep.cpu, most=6)
    for copy in range(10):
        shutil.copytree(folder, scratch / str(copy), symlinks=True, ignore=shutil.ignore_patterns(".git"))
        (scratch / f"{copy}/.git").mkdir()
    one, ten = measure({"one copy": [*CHECK, str(scratch / "0")], "ten copies": [*CHECK, str(scratch)]}, 9)
    bar("CPU for ten copies", ten.cpu / one.cpu, most=12)


def change(folder: Path, scratch: Path) -> None:
    top = inputs.repository_with(folder, scratch)
    commands = {"check": [*CHECK, str(top)], "diff --base": [TAINTLINT, "diff", "--base=HEAD", str(top)]}

    def compare(name: str) -> None:
        check, diff = measure(commands)
        bar(f"diff --base over check, where {name}", diff.cpu / check.cpu, most=3)

    inputs.write(top / "ours/pool.yaml", [inputs.pool(0, is_tainted=True)])
    compare("a pool is tainted")
    inputs.write(top / "ours/added.yaml", [inputs.pool(1, is_tainted=True)])
    compare("a manifest is added too")
    (top / "ours/app.yaml").unlink()
    compare("one is removed too")


def render(_: Path, scratch: Path) -> None:
    """Twenty releases of a chart of this repository. One has a finding."""
    if not shutil.which("helm"):
        return
    chart = shutil.copytree(ROOT / "fixtures/chart/shop", scratch / "shop")
    releases = (inputs.application(n, "shop", inputs.VALID if n else inputs.FAULTY) for n in range(20))
    inputs.write(scratch / "apps.yaml", releases)
    commands = {"check --render": [*CHECK, "--render", str(scratch)], "helm template": ["helm", "template", str(chart)]}
    ours, helm = measure(commands, 9)
    bar("our CPU over that of 20 runs of Helm", ours.cpu / (20 * helm.cpu), most=1.5)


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


def main() -> int:
    every: list[Callable[[Path, Path], None]] = [peers, hook, fleet, threads, growth, terraform, change, render]
    every += [shapes, cluster, editor, typing, long_session, dump, limits]
    sections = {section.__name__: section for section in every}
    if len(sys.argv) < 2 or not Path(sys.argv[1]).is_dir() or not set(sys.argv[2:]) <= set(sections):
        sys.exit(f"{__doc__}\nsections: {', '.join(sections)}")
    for name in sys.argv[2:] or sections:
        print(name)
        with tempfile.TemporaryDirectory() as scratch:
            sections[name](Path(sys.argv[1]).resolve(), Path(scratch))
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
