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
        self.input, self.output, self.process = process.stdin, process.stdout, process.pid

    def read(self) -> bytes:
        length = int(self.output.readline().split(b":")[1])
        self.output.readline()
        return self.output.read(length)

    def wait(self, method: str, params: dict[str, Any], expected: bytes, **more: int) -> float:
        """The seconds from a message to its reply."""
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        start = time.perf_counter()
        self.input.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.input.flush()
        # Diagnostics for other files may come first.
        uri = "" if more else params["textDocument"]["uri"]
        while f'"uri":"{uri}"'.encode() not in (reply := self.read()) and uri:
            pass
        assert expected in reply, reply[:200]
        return time.perf_counter() - start

    def open(self, file: Path, text: str) -> float:
        document = {"uri": file.as_uri(), "languageId": "yaml", "version": 0, "text": text}
        return self.wait("textDocument/didOpen", {"textDocument": document}, b"invalid-effect")

    def change(self, file: Path, text: str) -> float:
        params = {"textDocument": {"uri": file.as_uri()}, "contentChanges": [{"text": text}]}
        return self.wait("textDocument/didChange", params, b"invalid-effect")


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
    with started() as server:
        server.open(file, text)
        wait = median(server.change(file, f"{text}# {n}") for n in range(101))
    print(f"  {'from a change to its diagnostics':44} {'':18} wall {wait * 1e3:9.1f} ms")
    bar("the editor's wait over one process", wait / process.wall, most=1)


def resident_mebibytes(process: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process)])) / 1024


def typing(folder: Path, scratch: Path) -> None:
    """In a repository that holds FOLDER. Each text has one fault, so that each change is seen to be answered."""
    top = inputs.repository_with(folder, scratch)
    (whole,) = measure({"check, the whole repository": [*CHECK, str(top)]})
    texts = {
        "a workload": inputs.workload(0, f"tolerations:\n{inputs.FAULTY}"),
        "a pool": inputs.pool(0, is_tainted=True).replace("NoSchedule", "NoSchedul"),
        "a release": inputs.application(0, "absent", inputs.FAULTY),
    }
    with started() as server:
        for number, (name, text) in enumerate(texts.items()):
            file = top / f"ours/typed-{number}.yaml"
            server.open(file, text)
            wait = median(server.change(file, f"{text}# {n}") for n in range(101))
            print(f"  {f'from a change to {name} to its diagnostics':63} wall {wait * 1e3:9.1f} ms")
            bar(f"the wait for {name} over a whole check", wait / whole.wall, most=0.2)
        sizes = []
        for count in (300, 3_000):
            for n in range(count):
                server.change(top / f"ours/typed-{n % 3}.yaml", f"{list(texts.values())[n % 3]}# {n}")
            sizes.append(resident_mebibytes(server.process))
    print(f"  the server holds {sizes[0]:.1f} MiB after 300 changes, and {sizes[1]:.1f} MiB after 3,000 more")
    bar("memory after 3,000 changes over that before", sizes[1] / sizes[0], most=1.1)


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
