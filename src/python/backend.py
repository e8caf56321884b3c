"""Builds the wheel with maturin, after putting the native program where maturin packs it.

A console script would not do: the program starts copies of itself, and packs itself for graders.
"""

import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

import maturin
from maturin import build_sdist, get_requires_for_build_wheel

__all__ = ["build_sdist", "build_wheel", "get_requires_for_build_wheel"]

SCRIPTS = Path("target/wheel-data/scripts")


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, Any] | None = None,
    metadata_directory: str | None = None,
) -> str:
    if shutil.which("cargo") is None:
        raise SystemExit("building flowsat takes Rust: install it from rustup.rs")
    # With both packages named, the library is compiled once for the two.
    command = "cargo build --locked --profile wheel -p flowsat -p flowsat-python --bin flowsat"
    messages = subprocess.check_output(
        [*command.split(), "--message-format=json-render-diagnostics"]
    )
    SCRIPTS.mkdir(parents=True, exist_ok=True)
    for message in map(json.loads, messages.splitlines()):
        if message.get("executable"):
            shutil.copy(message["executable"], SCRIPTS)
    return str(
        maturin.build_wheel(wheel_directory, config_settings, metadata_directory)
    )
