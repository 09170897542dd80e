"""The language server, as an editor meets it."""

import json
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

import inputs
from cost import CHECK, TAINTLINT, bar, measure


class Server:
    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin and process.stdout
        self.input, self.output = process.stdin, process.stdout

    def wait(self, method: str, params: dict[str, Any], expected: bytes, **more: int) -> float:
        """The seconds from a message to its reply."""
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        start = time.perf_counter()
        self.input.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.input.flush()
        length = int(self.output.readline().split(b":")[1])
        self.output.readline()
        reply = self.output.read(length)
        assert expected in reply, reply[:200]
        return time.perf_counter() - start

    def open(self, file: Path, text: str) -> float:
        document = {"uri": file.as_uri(), "languageId": "yaml", "version": 0, "text": text}
        return self.wait("textDocument/didOpen", {"textDocument": document}, b"invalid-effect")


@contextmanager
def started() -> Iterator[Server]:
    with subprocess.Popen([TAINTLINT, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        server = Server(process)
        server.wait("initialize", {"capabilities": {}}, b"capabilities", id=1)
        yield server


def editor(_: Path, scratch: Path) -> None:
    text = "".join(inputs.workload(n, f"tolerations:\n{inputs.VALID if n % 10 else inputs.FAULTY}") for n in range(87))
    file = Path(inputs.write(scratch / "a.yaml", [text]))
    (process,) = measure({f"check, {len(text.splitlines())} lines": [*CHECK, str(file)]}, 101)
    changes = (
        {"textDocument": {"uri": file.as_uri(), "version": n}, "contentChanges": [{"text": f"{text}# {n}"}]}
        for n in range(101)
    )
    with started() as server:
        server.open(file, text)
        wait = median(server.wait("textDocument/didChange", change, b"invalid-effect") for change in changes)
    print(f"  {'from a change to its diagnostics':44} {'':18} wall {wait * 1e3:9.1f} ms")
    bar("the editor's wait over one process", wait / process.wall, most=1)


def open_folders(scratch: Path, count: int) -> float:
    text = inputs.workload(0, f"tolerations:\n{inputs.FAULTY}")
    files = [scratch / f"folder-{number}/a.yaml" for number in range(count)]
    for file in files:
        file.parent.mkdir(exist_ok=True)
    with started() as server:
        return sum(server.open(file, text) for file in files)


def select_all(scratch: Path, count: int) -> float:
    file = Path(inputs.stream(scratch / "a.yaml", count, inputs.FAULTY))
    text = file.read_text()
    whole = {"start": {"line": 0, "character": 0}, "end": {"line": text.count("\n"), "character": 0}}
    params = {"textDocument": {"uri": file.as_uri()}, "range": whole, "context": {"diagnostics": []}}
    with started() as server:
        server.open(file, text)
        return server.wait("textDocument/codeAction", params, b"NoSchedule", id=2)


def long_session(_: Path, scratch: Path) -> None:
    for name, count, trial in [
        ("folders with an open file", 300, open_folders),
        ("selected findings", 100, select_all),
    ]:
        rounds = [(trial(scratch, count), trial(scratch, 10 * count)) for _run in range(5)]
        one, ten = map(median, zip(*rounds))
        print(f"  {count} and {10 * count} {name}: wall {one * 1e3:.1f} and {ten * 1e3:.1f} ms")
        bar(f"time for 10 x {count} {name}", ten / one, most=15)
