"""Runs what the documents and docstrings show, and holds the stubs to the module."""

import doctest
import re
import subprocess
import sys
from pathlib import Path

import pytest

import flowsat
import flowsat.gym

ROOT = Path(__file__).parents[2]
TEXT = "".join((ROOT / n).read_text("utf-8") for n in ["README.md", "docs/python.md"])


def blocks(language):
    return re.findall(f"```{language}\n(.*?)```", TEXT, re.DOTALL)


def test_the_dialogues_print_what_is_shown():
    docstrings = [flowsat.__doc__, flowsat.Board.__doc__, flowsat.gym.__doc__]
    text = "\n\n".join(blocks("pycon") + docstrings)
    names = {"Board": flowsat.Board}
    test = doctest.DocTestParser().get_doctest(text, names, "documents", None, None)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert failed == 0 and attempted > 15


@pytest.mark.parametrize("number", range(len(blocks("python"))))
def test_the_scripts_run(number, tmp_path):
    (tmp_path / "script.py").write_text(blocks("python")[number], "utf-8")
    subprocess.run([sys.executable, "script.py"], cwd=tmp_path, check=True, timeout=300)


def test_the_stubs_describe_the_native_module(tmp_path):
    command = [sys.executable, "-m", "mypy.stubtest", "flowsat._native"]
    subprocess.run(command, cwd=tmp_path, check=True)
