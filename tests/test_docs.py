"""The guides' `sh` and `python` blocks run as written, and their links lead somewhere.

What a guide shows is checked too: each line of an `output` block, and the comment after a `print`.
There `...` stands for anything, and numbers with a point may differ a little between machines.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md"))]
RUNNERS = {"sh": ["bash", "-euo", "pipefail", "-c"], "python": [sys.executable, "-c"]}


def blocks(page, kind):
    return re.findall(rf"^```{kind}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def shown(page, kind):
    if kind == "python":
        return re.findall(r"print\(.*\)  # (.*)", "\n".join(blocks(page, kind)))
    return [line for block in blocks(page, "output") for line in block.splitlines()]


def matches(wanted, line):
    parts = re.split(r"(\d+\.\d+)", " ".join(wanted.split()))
    fixed = (".*".join(map(re.escape, part.split("..."))) for part in parts[::2])
    found = re.fullmatch(r"(\d+\.\d+)".join(fixed), " ".join(line.split()))
    numbers = [float(number) for number in parts[1::2]]
    return found and list(map(float, found.groups())) == pytest.approx(numbers, rel=0.05, abs=0.05)


GUIDES = [(page, kind) for page in PAGES for kind in RUNNERS if blocks(page, kind)]


@pytest.mark.parametrize(("page", "kind"), GUIDES, ids=lambda value: getattr(value, "name", value))
def test_a_guides_examples_run(page, kind, tmp_path):
    (tmp_path / "egs").symlink_to(ROOT / "egs")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        [*RUNNERS[kind], "\n".join(blocks(page, kind))],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    printed = (done.stdout + done.stderr).splitlines()
    for wanted in filter(str.strip, shown(page, kind)):
        assert any(matches(wanted, line) for line in printed), f"{wanted}\n\n{done.stdout}"


@pytest.mark.parametrize("page", [*PAGES, *sorted(ROOT.glob("egs/*/README.md"))], ids=str)
def test_links_lead_to_files_and_headings(page):
    for name, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            slugs = [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
            assert anchor in slugs, f"{name}#{anchor}"
