"""Builds the site: `python website/build.py FOLDER`. Any warning, such as a broken link, fails the build."""

import inspect
import re
import shutil
import sys
import tempfile
from html import escape
from pathlib import Path

from sphinx.cmd.build import build_main
from traitlets.config import Config

import cutline as cl
from cutline.export.exporter import CutlineExporter

ROOT = Path(__file__).resolve().parents[1]
LINK = re.compile(r"(?<!!)\[([^\]]+)\]\(([^):#]+)(#[^)]*)?\)")


def manual(stage: Path) -> list[str]:
    """Copies the README and docs/ with the files that they link to. Returns the pages in the README's order."""
    shutil.copytree(ROOT / "docs", stage / "docs")
    readme, pages = (ROOT / "README.md").read_text("utf-8"), sorted(ROOT.glob("docs/**/*.md"))
    for page in [ROOT / "README.md", *pages]:
        text = LINK.sub(lambda link, page=page: relink(link, page, stage), page.read_text("utf-8"))
        (stage / ("index.md" if page.parent == ROOT else page.relative_to(ROOT))).write_text(text, "utf-8")
    names = [page.relative_to(ROOT).as_posix() for page in pages]
    return sorted(names, key=lambda name: (name not in readme, readme.rfind(name)))


def relink(link: re.Match[str], page: Path, stage: Path) -> str:
    """A link that works in the repository, made to work in the site."""
    text, address, anchor = link.groups("")
    target = (page.parent / address).resolve()
    if target == ROOT / "README.md":
        return f"[{text}](/index.md{anchor})"
    if target == ROOT / "notebooks":
        return f"[{text}](/notebooks.md)"
    if target.is_dir():
        return text
    if target.is_file() and target.suffix == ".ipynb":
        return f'<a href="{address.removesuffix(".ipynb")}.html{anchor}">{text}</a>'
    if target.is_file() and not (copy := stage / target.relative_to(ROOT)).exists():
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(target, copy)
    return link[0]


def notebooks(live: Path) -> str:
    """Runs and exports each notebook in a copy of its folder, since a notebook may write files."""
    exporter = CutlineExporter(Config({"ExecutePreprocessor": {"enabled": True}}))
    lines = ["# Notebooks\n\nEach is one file that works offline, with every explorer live.\n"]
    live.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(ROOT / "notebooks", scratch, dirs_exist_ok=True)
        for path in sorted(Path(scratch).glob("*.ipynb"), key=lambda path: (path.stem != "quickstart", path.stem)):
            html, resources = exporter.from_filename(str(path))
            (live / f"{path.stem}.html").write_text(html, "utf-8")
            lines.append(f'- <a href="notebooks/{path.stem}.html">{escape(resources["document"]["title"])}</a>')
    return "\n".join(lines)


def gallery(live: Path) -> str:
    lines = ["# Gallery\n\nA live report of each example, as `cl.report` writes it."]
    live.mkdir(parents=True)
    for name in cl.examples.__all__:
        example = getattr(cl.examples, name)
        about = inspect.getdoc(example).split(">>>")[0].strip()
        subject = example()
        title = getattr(subject, "name", None) or name.replace("_", " ").capitalize()
        cl.report(subject, live / f"{name}.html", title=title, notes=about)
        link = f'<a href="gallery/{name}.html">Open the report</a> of `cl.examples.{name}()`.'
        lines.append(f"## {title}\n\n{about}\n\n{link}")
    return "\n\n".join(lines)


def reference() -> str:
    public = {name: getattr(cl, name) for name in cl.__all__}
    functions = [f".. autofunction:: cutline.{name}" for name, item in public.items() if inspect.isfunction(item)]
    classes = [f".. autoclass:: cutline.{name}" for name, item in public.items() if inspect.isclass(item)]
    sections = {"Functions": functions, "Classes": classes, "Examples": [".. automodule:: cutline.examples"]}
    parts = ["\n\n".join([f"{title}\n{'-' * len(title)}", *entries]) for title, entries in sections.items()]
    return "\n\n".join(["API reference\n=============", *parts])


def build(output: Path) -> int:
    with tempfile.TemporaryDirectory() as folder:
        stage = Path(folder)
        shutil.copy(ROOT / "website" / "conf.py", stage)
        sections = {"Try it": ["gallery", "notebooks"], "Manual": manual(stage), "Reference": ["api"]}
        (stage / "notebooks.md").write_text(notebooks(stage / "live" / "notebooks"), "utf-8")
        (stage / "gallery.md").write_text(gallery(stage / "live" / "gallery"), "utf-8")
        (stage / "api.rst").write_text(reference(), "utf-8")
        with (stage / "index.md").open("a", encoding="utf-8") as index:
            for caption, pages in sections.items():
                print("\n```{toctree}\n:hidden:", f":caption: {caption}\n", *pages, "```", sep="\n", file=index)
        return build_main(["-q", "--fail-on-warning", "-d", str(stage / ".cache"), folder, str(output)])


if __name__ == "__main__":
    site = Path(sys.argv[1]).resolve()
    if status := build(site):
        sys.exit(status)
    print(site / "index.html")
