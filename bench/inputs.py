"""Made-up inputs for the benchmark. Each is written piece by piece, so that this process stays small."""

import shutil
import subprocess
import time
from collections.abc import Iterable
from pathlib import Path

VALID = "- {key: dedicated, value: web, effect: NoSchedule}"
FAULTY = "- {key: dedicated, value: web, effect: NoSchedul}"
POOLS = 50


def write(path: Path, pieces: Iterable[str]) -> str:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(pieces)
    return str(path)


def workload(number: int, spec: str, kind: str = "Deployment") -> str:
    lines = "".join(f"      {line}\n" for line in spec.splitlines())
    return f"""---
# Source: shop/templates/app-{number}.yaml
apiVersion: apps/v1
kind: {kind}
metadata:
  name: app-{number}
spec:
  selector:
    matchLabels:
      app: app-{number}
  template:
    metadata:
      labels:
        app: app-{number}
    spec:
      containers:
        - name: app
          image: app:1.0
          resources:
            requests:
              cpu: 100m
{lines}"""


def stream(path: Path, count: int, entry: str) -> str:
    return write(path, (workload(number, f"tolerations:\n{entry}") for number in range(count)))


def long_list(path: Path, count: int) -> str:
    """One list with timers, a well-known key among the others, and a fault in every tenth entry."""
    keys = ["dedicated", "node.kubernetes.io/unreachable", "example.com/a", "node-role.kubernetes.io/master"]
    entries = (
        f"      - {{key: {keys[n % 4]}, value: v{n}, effect: NoExecut{'e' * (n % 10 > 0)}, tolerationSeconds: {n}}}\n"
        for n in range(count)
    )
    return write(path, [workload(0, "tolerations:"), *entries])


def node(number: int) -> str:
    """An item of `kubectl get nodes -o yaml`, without its status. The first five pools have no taint."""
    pool = number % POOLS
    taints = f"\n    taints:\n    - {{key: dedicated, value: pool-{pool}, effect: NoSchedule}}" if pool >= 5 else ""
    return f"""- apiVersion: v1
  kind: Node
  metadata:
    name: node-{number}
    labels:
      kubernetes.io/hostname: node-{number}
      kubernetes.io/os: linux
      topology.kubernetes.io/zone: zone-{number % 3}
      pool: pool-{pool}
  spec:
    unschedulable: {str(number % 997 == 0).lower()}{taints}
"""


def nodes(path: Path, count: int, status: str = "") -> str:
    with path.open("w") as file:
        file.write("apiVersion: v1\nkind: List\nitems:\n")
        file.writelines(node(number) + status for number in range(count))
    return str(path)


def dump(path: Path, megabytes: int) -> str:
    """Nodes with the long status that a real dump has."""
    image = "    - names:\n      - registry.example.com/team/app@sha256:" + "0" * 64 + "\n      sizeBytes: 123456789\n"
    status = "  status:\n    images:\n" + image * 50
    return nodes(path, megabytes * 10**6 // len(node(7) + status), status)


def placed(number: int) -> str:
    """One in a hundred is a DaemonSet that misses most pools. Of the rest, a third select a pool and a third a zone."""
    pool = number % POOLS
    tolerations = f"tolerations:\n- {{key: dedicated, value: pool-{pool}, effect: NoSchedule}}\n"
    if number % 100 == 0:
        return workload(number, tolerations + "- {key: node-role.kubernetes.io/control-plane}", "DaemonSet")
    selectors = [
        "",
        f"{tolerations}nodeSelector: {{pool: pool-{pool}}}",
        "nodeSelector: {topology.kubernetes.io/zone: zone-1}",
    ]
    return workload(number, selectors[number % 3])


def pool(number: int, is_tainted: bool) -> str:
    taints = f"      taints: [{{key: dedicated, value: pool-{number}, effect: NoSchedule}}]\n" if is_tainted else ""
    return f"""---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: pool-{number}
spec:
  template:
    metadata:
      labels: {{pool: pool-{number}}}
    spec:
      nodeClassRef: {{kind: EC2NodeClass, name: default}}
{taints}"""


def application(number: int, chart: str, entry: str) -> str:
    return f"""---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: app-{number}
spec:
  source:
    path: {chart}
    helm:
      valuesObject:
        tolerations:
        {entry}
"""


def release(number: int) -> str:
    """One in ten is an agent of the chart catalogue. The others select a pool and tolerate its taint."""
    own = f"pool-{number % 20}"
    placing = f"tolerations: [{{key: dedicated, value: {own}, effect: NoSchedule}}]\n    nodeSelector: {{pool: {own}}}"
    chart, values = ("app", placing) if number % 10 else ("fluent-bit", "tolerations: [{operator: Exists}]")
    return f"""apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: app-{number}
spec:
  chart:
    spec:
      chart: {chart}
      sourceRef: {{kind: HelmRepository, name: charts}}
  values:
    replicas: 2
    {values}
"""


def fleet(top: Path, clusters: int) -> str:
    """A repository of Flux. Each cluster has 20 pools and 200 releases, each in a file of its own."""
    (top / ".git").mkdir(parents=True)
    for cluster in range(clusters):
        entry, apps = top / f"clusters/site-{cluster}", top / f"apps/site-{cluster}"
        entry.mkdir(parents=True)
        apps.mkdir(parents=True)
        head = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: apps}\n"
        write(entry / "apps.yaml", [head, f"spec: {{path: ./apps/site-{cluster}}}\n"])
        files = [write(apps / f"pool-{number}.yaml", [pool(number, is_tainted=True)]) for number in range(20)]
        files += [write(apps / f"app-{number}.yaml", [release(number)]) for number in range(200)]
        write(apps / "kustomization.yaml", ["resources:\n", *(f"  - {Path(file).name}\n" for file in files)])
    return str(top)


def commit(folder: Path) -> None:
    git = ["git", "-C", str(folder), "-c", "user.name=bench", "-c", "user.email=bench@example.invalid"]
    for words in (["init", "--quiet"], ["add", "--all"], ["commit", "--quiet", "--message=base"]):
        subprocess.run([*git, *words], check=True, capture_output=True)


def repository_with(folder: Path, scratch: Path) -> Path:
    """A git repository that holds FOLDER, with a pool and a workload that selects it."""
    top = scratch / "repository"
    shutil.copytree(folder, top / "folder", symlinks=True, ignore=shutil.ignore_patterns(".git"))
    (top / "ours").mkdir()
    write(top / "ours/pool.yaml", [pool(0, is_tainted=False)])
    write(top / "ours/app.yaml", [workload(0, "nodeSelector: {pool: pool-0}")])
    # git has to read every file that is no older than its index.
    time.sleep(1)
    commit(top)
    return top
