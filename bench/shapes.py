"""Inputs of an unusual shape or size, on which a careless step takes more than linear time or all the memory."""

import json
from collections.abc import Callable
from pathlib import Path

import inputs
from cost import CHECK, bar, measure

FAULT = f"tolerations:\n{inputs.FAULTY}"


def inline_patches(folder: Path, count: int) -> list[str]:
    inputs.stream(folder / "apps.yaml", count, inputs.VALID)
    patch = "[{op: add, path: /spec/template/spec/tolerations, value: [{key: a, operator: Exists}]}]"
    patches = (f"- target: {{kind: Deployment, name: app-{n}}}\n  patch: |\n    {patch}\n" for n in range(count))
    head = "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: [apps.yaml]\npatches:\n"
    return [inputs.write(folder / "kustomization.yaml", [head, *patches])]


def ignore_file_comments(folder: Path, count: int) -> list[str]:
    comment = "# taintlint: ignore-file[invalid-effect]\n"
    return [inputs.write(folder / "a.yaml", (inputs.workload(n, FAULT) + comment for n in range(count)))]


def keys_in_one_map(folder: Path, count: int) -> list[str]:
    return [inputs.write(folder / "values.yaml", (f"part{n}Tolerations:\n{inputs.VALID}\n" for n in range(count)))]


def unclosed_template_tags(folder: Path, count: int) -> list[str]:
    return [inputs.write(folder / "a.yaml", [FAULT, "\n", *(f"key{n}: {{% if open\n" for n in range(count))])]


def findings_on_one_line(folder: Path, count: int) -> list[str]:
    spec = {"containers": [{"name": "a", "image": "a"}], "tolerations": [{"key": "a", "effect": "NoSchedul"}]}
    metadata = ({"name": f"p{n}", "annotations": {"note": "größer"}} for n in range(count))
    pods = [{"apiVersion": "v1", "kind": "Pod", "metadata": own, "spec": spec} for own in metadata]
    text = json.dumps({"apiVersion": "v1", "kind": "List", "items": pods}, ensure_ascii=False)
    return [inputs.write(folder / "a.json", [text])]


def configurations(folder: Path, count: int) -> list[str]:
    """Each names the same 2,000 nodes."""
    inputs.nodes(folder / "nodes.yaml", 2_000)
    for number in range(count):
        team = folder / f"teams/{number}"
        team.mkdir(parents=True)
        inputs.write(team / ".taintlint.yaml", ["cluster: ../../nodes.yaml\n"])
        inputs.write(team / "a.yaml", [inputs.placed(1)])
    return [str(folder / "teams")]


def aliases_of_a_megabyte(folder: Path, count: int) -> list[str]:
    head = f"text: &long {'a' * 10**6}\ntolerations:\n"
    return [inputs.write(folder / "values.yaml", [head, "- {key: *long}\n" * count])]


def nested_configuration(folder: Path, count: int) -> list[str]:
    config = inputs.write(folder / "config.yaml", ["exclude: ", "[" * count, "]" * count])
    return ["--config", config, inputs.stream(folder / "a.yaml", 1, inputs.VALID)]


def compare(scratch: Path, make: Callable[[Path, int], list[str]], count: int, refusal: str | None = None) -> None:
    name = make.__name__.replace("_", " ")
    commands = {}
    for size in (count, 10 * count):
        folder = scratch / f"{make.__name__}-{size}"
        folder.mkdir()
        commands[f"{size} {name}"] = [*CHECK, "--format=json", *make(folder, size)]
    one, ten = measure(commands, 5, refusal)
    bar(f"CPU for 10 x {count} {name}", ten.cpu / one.cpu, most=15)


def shapes(_: Path, scratch: Path) -> None:
    compare(scratch, inline_patches, 1_000)
    compare(scratch, ignore_file_comments, 2_000)
    compare(scratch, keys_in_one_map, 5_000)
    compare(scratch, unclosed_template_tags, 10_000)
    compare(scratch, findings_on_one_line, 2_000)
    compare(scratch, configurations, 50)
    compare(scratch, aliases_of_a_megabyte, 500)
    compare(scratch, nested_configuration, 10_000, refusal="config.yaml")


def limits(_: Path, scratch: Path) -> None:
    """Clean streams with the most objects that a file may have: a tenth of the size limit, near it, and past it."""
    note = "x" * 800
    spec = f"tolerations:\n{inputs.VALID}\nhostname: {note}"
    for count in (20_000, 200_000, 400_000):
        stream = inputs.write(scratch / "a.yaml", (inputs.workload(n, spec) for n in range(count)))
        name = f"a stream of {Path(stream).stat().st_size / 1e6:.0f} MB"
        (cost,) = measure({name: [*CHECK, stream]}, 1)
        bar(f"MiB for {name}", cost.mebibytes, most=2048)
