#!/usr/bin/env python3
"""Makes the rows of the chart catalogue, and holds them to Helm.

    tools/catalogue.py refresh CHARTS [NAME...]   rewrites those rows of rules/data/charts.yaml
    tools/catalogue.py verify CHARTS [NAME...]    compares each row's answers with `helm template`

CHARTS has a folder for each chart of tools/chart-sources.json, with its dependencies. TAINTLINT names the binary, which
must be built again between the two.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).resolve().parent.parent
CATALOGUE = ROOT / "rules/data/charts.yaml"
BINARY = os.path.abspath(os.environ.get("TAINTLINT", ROOT / "target/release/taintlint"))
KUBE_VERSION = "1.33.0"
HEADER = "# The chart catalogue, as `taintlint describe-chart` prints it. `tools/catalogue.py` writes this file.\n"
ROW = re.compile(r"^- name: (.+)\n(?: .*\n)*", re.MULTILINE)
ENTRY = {"key": "example.com/trial", "operator": "Equal", "value": "yes", "effect": "NoSchedule"}

Source = dict[str, str]
Values = dict[str, Any]


def run(*command: str, text: str | None = None, folder: str | None = None) -> str:
    return subprocess.run(command, input=text, cwd=folder, capture_output=True, text=True, check=True).stdout


def amended(row: str, source: Source) -> str:
    """With the `version` that releases give it, a condition that holds `while` it is right, and what was `removed`."""
    if "version" in source:
        row = re.sub(r"(?m)^  version: .*$", f'  version: "{source["version"]}"', row, count=1)
    if "while" in source:
        row = row.replace("      while: {", f"      while: {{{source['while']}, ")
    if "removed" in source:
        row += f"  removed: {{{source['removed']}}}\n"
    return row


def refresh(sources: list[Source], charts: Path) -> int:
    for source in sources:
        flags = [f"--{key}={source[key]}" for key in ("from", "set", "add-on") if key in source]
        row = run(BINARY, "describe-chart", str(charts / source["name"]), f"--kube-version={KUBE_VERSION}", *flags)
        rows = {match[1]: match[0] for match in ROW.finditer(CATALOGUE.read_text())}
        rows[source["name"]] = amended(row, source)
        CATALOGUE.write_text(HEADER + "".join(rows[name] for name in sorted(rows)))
        print(source["name"], flush=True)
    return 0


def nested(flat: Values) -> Values:
    values: Values = {}
    for path, value in flat.items():
        *above, last = path.split(".")
        inner = values
        for key in above:
            is_list = key.endswith("[0]")
            inner = inner.setdefault(key[:-3], [{}])[0] if is_list else inner.setdefault(key, {})
        inner[last] = value
    return values


def trials(row: Values) -> Iterator[Values]:
    """The defaults; each list that reaches a usual workload; and each switch, without and with its workload's list."""
    yield {}
    for workload in row["workloads"]:
        switches = workload.get("if", {})
        yield switches
        for inlet in workload.get("tolerations", []):
            yield switches | {inlet["path"]: [ENTRY]}


def workloads(manifests: str) -> dict[tuple[str, str], list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        report = json.loads(run(BINARY, "inventory", "-", "--format=json", text=manifests, folder=folder))
    known = [one for one in report["workloads"] if not (one["component"] or "").startswith("values")]
    return {(one["kind"], one["name"]): sorted(set(one["tolerations"])) for one in known}


def compare(source: Source, chart: Path, trial: Values) -> tuple[int, list[str], list[str]]:
    """How many workloads agree, which differ, and which only Helm has."""
    name = source["name"]
    given = {path: yaml.safe_load(value) for path, value in re.findall(r"([^=,]+)=([^,]*)", source.get("set", ""))}
    values = nested(given | trial)
    spec = {"chart": {"spec": {"chart": name}}, "values": values}
    release = {"apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease", "metadata": {"name": name}, "spec": spec}
    flags = ["--values=-", "--skip-schema-validation", "--skip-tests", f"--kube-version={KUBE_VERSION}"]
    real = workloads(run("helm", "template", name, str(chart), *flags, text=json.dumps(values)))
    ours = workloads(json.dumps(release))
    wrong = [f"{name} {trial}: {key} has {real.get(key)}, not {own}" for key, own in ours.items() if real.get(key) != own]
    return len(ours) - len(wrong), wrong, [f"{name}: {'/'.join(key)}" for key in real if key not in ours]


def verify(sources: list[Source], charts: Path) -> int:
    rows = {row["name"]: row for row in yaml.safe_load(CATALOGUE.read_text())}
    tasks = [
        (source, charts / source["name"], json.loads(trial))
        for source in sources
        for trial in sorted({json.dumps(trial, sort_keys=True) for trial in trials(rows[source["name"]])})
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda task: compare(*task), tasks))
    wrong = [line for _, lines, _ in results for line in lines]
    absent = sorted({line for *_, lines in results for line in lines})
    print(*(f"not described: {line}" for line in absent), *wrong, sep="\n")
    agreeing = sum(count for count, *_ in results)
    print(f"{len(sources)} charts, {len(tasks)} renderings: {agreeing} workloads agree, {len(wrong)} differ")
    return int(bool(wrong))


def main() -> int:
    if len(sys.argv) < 3 or sys.argv[1] not in ("refresh", "verify"):
        sys.exit(__doc__)
    action, charts, *names = sys.argv[1:]
    sources = json.loads((ROOT / "tools/chart-sources.json").read_text())
    chosen = [source for source in sources if not names or source["name"] in names]
    return (refresh if action == "refresh" else verify)(chosen, Path(charts).resolve())


if __name__ == "__main__":
    sys.exit(main())
