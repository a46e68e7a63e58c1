"""What the README and the manual show."""

import re
import shlex
import shutil
import sys

from typer.main import get_command

from espalier_edge.cli import app as edge_app
from espalier_pipelines.commands.app import app
from espalier_pipelines.launching import launched
from helpers import CHECKOUT, command

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def lines_of(page):
    text = "".join(blocks(page, "sh")).replace("\\\n", " ")
    return [words for line in text.splitlines() if (words := shlex.split(line, comments=True))]


def test_the_readmes_commands_work(scenes, tmp_path):
    """With a smaller budget, and on a free port. `make` is what runs this test, and the demo has a test of its own."""
    shutil.copytree(scenes, tmp_path / "photos")
    shutil.copy(next((scenes / "images").iterdir()), tmp_path / "tray.jpg")
    check, run, serve, curl = [words for words in lines_of(PAGES[0]) if words[0] not in ("make", ".")]
    assert "60 photos" in command(*check, cwd=tmp_path).stdout
    assert "Verdict" in command(*[word.replace("15m", "20s") for word in run], cwd=tmp_path).stdout
    with launched("espalier_edge", *serve[1:], cwd=tmp_path) as server:
        words = [word.replace("http://127.0.0.1:8000", server.url) for word in curl]
        assert '"counts"' in command(*words, "--noproxy", "*", cwd=tmp_path).stdout

    (notebook,) = blocks(CHECKOUT / "docs" / "python.md", "python")
    done = command(sys.executable, "-c", notebook.replace("15m", "20s"), cwd=tmp_path)
    assert "'pellet'" in done.stdout
    assert "Training" not in done.stderr


def test_every_command_and_option_in_the_manual_exists():
    roots = {"espalier": get_command(app), "espalier-edge": get_command(edge_app)}
    shown = [words for page in PAGES for words in lines_of(page) if words[0] in roots]
    assert len(shown) > 20
    for first, *words in shown:
        chosen = roots[first]
        while hasattr(chosen, "commands"):
            chosen = chosen.commands[words.pop(0)]
        known = {name for parameter in chosen.params for name in parameter.opts}
        assert {word for word in words if re.match(r"--?[a-zA-Z]", word)} <= known, words


def test_every_link_leads_somewhere():
    for page in PAGES:
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / name if name else page
            assert target.exists(), (page, name)
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor else []
            assert not anchor or anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
