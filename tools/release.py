#!/usr/bin/env python3
"""Builds the wheel, the archive and the VS Code extension for one platform.

    tools/release.py TARGET FOLDER

TARGET is a target of Rust. It needs maturin and npm, and for Linux the package ziglang.
"""

import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
EXTENSION = ROOT / "editors/vscode"
# What VS Code calls each target.
PLATFORMS = {
    "x86_64-unknown-linux-gnu": "linux-x64",
    "aarch64-unknown-linux-gnu": "linux-arm64",
    "x86_64-apple-darwin": "darwin-x64",
    "aarch64-apple-darwin": "darwin-arm64",
    "x86_64-pc-windows-msvc": "win32-x64",
}


def run(program: str, *arguments: str, folder: Path) -> None:
    # On Windows npm is a script, which only `which` finds.
    subprocess.run([shutil.which(program) or program, *arguments], cwd=folder, check=True)


def build_wheel(target: str, folder: Path) -> Path:
    # Zig links against an old glibc, so that the program runs on any Linux since 2014.
    portable = ["--zig", "--compatibility=manylinux2014"] if "linux" in target else []
    run("maturin", "build", "--profile=dist", f"--target={target}", f"--out={folder}", *portable, folder=ROOT)
    (wheel,) = folder.glob("*.whl")
    return wheel


def extract_program(wheel: Path, folder: Path) -> Path:
    with zipfile.ZipFile(wheel) as files:
        (name,) = (name for name in files.namelist() if ".data/scripts/" in name)
        program = folder / Path(name).name
        program.write_bytes(files.read(name))
    program.chmod(0o755)
    return program


def build_extension(program: Path, platform: str, file: Path) -> None:
    bundled = EXTENSION / "dist" / program.name
    bundled.parent.mkdir(exist_ok=True)
    shutil.copy(program, bundled)
    try:
        run("npm", "ci", "--silent", folder=EXTENSION)
        run("npm", "run", "--silent", "package", "--", f"--target={platform}", f"--out={file}", folder=EXTENSION)
    finally:
        bundled.unlink()


def main() -> None:
    if len(sys.argv) != 3 or sys.argv[1] not in PLATFORMS:
        sys.exit(f"{__doc__}\ntargets: {', '.join(PLATFORMS)}")
    target, out = sys.argv[1], Path(sys.argv[2]).resolve()
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        wheel = build_wheel(target, Path(scratch))
        shutil.copy(wheel, out)
        version = wheel.name.split("-")[1]
        folder = Path(scratch) / f"taintlint-{version}-{target}"
        folder.mkdir()
        program = extract_program(wheel, folder)
        shutil.copy(ROOT / "LICENSE", folder)
        shutil.make_archive(str(out / folder.name), "zip" if "windows" in target else "gztar", scratch, folder.name)
        build_extension(program, PLATFORMS[target], out / f"taintlint-{version}-{PLATFORMS[target]}.vsix")


if __name__ == "__main__":
    main()
