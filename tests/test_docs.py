"""The README's and the tutorial's commands run as printed, and print what the pages show."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from giant.cli import app

ROOT = Path(__file__).parent.parent
PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    *ROOT.glob("docs/*.md"),
    *ROOT.glob("giant/models/*/CARD.md"),
]
SET_UP = re.compile(r"^(make|pip|python -m venv|source|\.) .*$", re.MULTILINE)  # .ci/run runs these itself
# A server is stopped once it has printed its address, and the encoders are not downloaded.
PRELUDE = r"""
giant() {
  case $1 in
    serve) mkfifo said; python -m giant "$@" --port 0 >said 2>&1 & grep -m1 http: said; kill $!; rm said ;;
    init) command giant "$@"; sed -i.original 's/"auto"/"lexical"/' "$2/giant.toml" ;;
    *) command giant "$@" ;;
  esac
}
"""


def squeezed(text):
    return " ".join(text.split())


@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md"])
def test_the_commands_print_what_the_page_shows(page, tmp_path):
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.DOTALL | re.MULTILINE)
    steps = {"sh": lambda code: SET_UP.sub("", code), "python": lambda code: f"python - <<'END'\n{code}END"}
    script = "\n".join(steps[kind](code) for kind, code in blocks if kind in steps)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "XDG_CACHE_HOME": str(tmp_path / "cache")}
    done = subprocess.run(
        ["bash", "-ec", PRELUDE + script],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    shown = [line for kind, text in blocks if kind == "text" for line in text.splitlines()]
    assert shown
    assert [line for line in shown if squeezed(line) not in squeezed(done.stdout)] == []


def test_every_link_leads_somewhere():
    broken = []
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            file = page.parent / target if target else page
            headings = (
                re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.M) if anchor and file.exists() else []
            )
            anchors = [
                "",
                *(re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings),
            ]
            if not file.exists() or anchor not in anchors:
                broken.append((page.name, target, anchor))
    assert broken == []


def commands(group):
    for command in group.commands.values():
        yield from commands(command) if hasattr(command, "commands") else [command]


def test_every_command_has_an_example():
    assert [
        each.name for each in commands(typer.main.get_command(app)) if "Example: giant" not in each.help
    ] == []
