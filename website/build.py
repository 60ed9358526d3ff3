"""Builds the site. Any warning, such as a broken link, fails the build."""

import argparse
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


def manual(stage: Path) -> dict[str, list[str]]:
    """Copies the README and docs/ with the files that they link to. Returns the sidebar's pages by section."""
    shutil.copytree(ROOT / "docs", stage / "docs")
    for page in [ROOT / "CONTRIBUTING.md", ROOT / "README.md", *ROOT.glob("docs/**/*.md")]:
        text = LINK.sub(lambda link, page=page: relink(link, page, stage), page.read_text("utf-8"))
        (stage / ("index.md" if page == ROOT / "README.md" else page.relative_to(ROOT))).write_text(text, "utf-8")
    listed = [f"docs/{address}" for _, address, _ in LINK.findall((ROOT / "docs" / "README.md").read_text("utf-8"))]
    return {
        "Start here": ["docs/getting-started", "docs/README", "gallery", "notebooks"],
        "Guides": [page for page in listed if page.startswith("docs/guides/")],
        "Reference": [*(page for page in listed if page.startswith("docs/reference/")), "api"],
        "Background": ["docs/performance", "docs/architecture", "CONTRIBUTING"],
    }


def relink(link: re.Match[str], page: Path, stage: Path) -> str:
    """Rewrites a link that works in the repository so that it works in the site."""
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


def notebooks(live: Path, draft: bool) -> str:
    """Runs and exports each notebook in a copy of its folder, since a notebook may write files."""
    links: dict[bool, list[str]] = {True: [], False: []}
    live.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(ROOT / "notebooks", scratch, dirs_exist_ok=True)
        for path in sorted(Path(scratch).glob("*.ipynb"), key=lambda path: (path.stem != "quickstart", path.stem)):
            lesson = path.stem.startswith("lesson_")
            config = {"ExecutePreprocessor": {"enabled": not draft}, "TemplateExporter": {"exclude_input": lesson}}
            html, resources = CutlineExporter(Config(config)).from_filename(str(path))
            (live / f"{path.stem}.html").write_text(html, "utf-8")
            title = escape(resources["document"]["title"])
            links[lesson].append(f'- <a href="notebooks/{path.stem}.html">{title}</a>')
    opening = "# Lessons and notebooks\n\nEach is one file that works offline, with every explorer live."
    return "\n".join([opening, "\n## Lessons\n", *links[True], "\n## With code\n", *links[False]])


def gallery(live: Path, draft: bool) -> str:
    lines = ["# Gallery\n\nA live report of each example, as `cl.report` writes it."]
    live.mkdir(parents=True)
    examples = {"playground": cl.playground} | {f"examples.{n}": getattr(cl.examples, n) for n in cl.examples.__all__}
    for call in ["playground", "examples.news"] if draft else examples:
        name, subject = examples[call].__name__, examples[call]()
        about = re.split(">>>|Args:", inspect.getdoc(examples[call]))[0].strip()
        title = getattr(subject, "name", None) or name.replace("_", " ").capitalize()
        cl.report(subject, live / f"{name}.html", title=title, notes=about)
        link = f'<a href="gallery/{name}.html">Open the report</a> of `cl.{call}()`.'
        lines.append(f"## {title}\n\n{about}\n\n{link}")
    return "\n\n".join(lines)


def reference() -> str:
    public = {name: getattr(cl, name) for name in cl.__all__}
    functions = [f".. autofunction:: cutline.{name}" for name, item in public.items() if inspect.isfunction(item)]
    # Users construct only a Goal. Empty brackets hide the constructors of the other classes.
    classes = [
        ".. autoclass:: cutline.Goal" if name == "Goal" else f".. autoclass:: cutline.{name}()"
        for name, item in public.items()
        if inspect.isclass(item)
    ]
    sections = {
        "Functions": functions,
        "Classes": classes,
        "Constants": [".. py:data:: cutline.NO_ANSWER\n\n   The predicted label of a row that gets no answer."],
        "Examples": [".. automodule:: cutline.examples"],
    }
    parts = ["\n\n".join([f"{title}\n{'-' * len(title)}", *entries]) for title, entries in sections.items()]
    return "\n\n".join(["API reference\n=============", *parts])


def build(output: Path, draft: bool) -> int:
    with tempfile.TemporaryDirectory() as folder:
        stage = Path(folder)
        shutil.copy(ROOT / "website" / "conf.py", stage)
        shutil.copy(ROOT / "website" / "style.css", stage)
        sections = manual(stage)
        (stage / "notebooks.md").write_text(notebooks(stage / "live" / "notebooks", draft), "utf-8")
        (stage / "gallery.md").write_text(gallery(stage / "live" / "gallery", draft), "utf-8")
        (stage / "api.rst").write_text(reference(), "utf-8")
        with (stage / "index.md").open("a", encoding="utf-8") as index:
            for caption, pages in sections.items():
                print("\n```{toctree}\n:hidden:", f":caption: {caption}\n", *pages, "```", sep="\n", file=index)
        return build_main(["-q", "--fail-on-warning", "-d", str(stage / ".cache"), folder, str(output)])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--draft", action="store_true", help="run no notebook, and put two reports in the gallery")
    given = parser.parse_args()
    site = given.folder.resolve()
    if status := build(site, given.draft):
        sys.exit(status)
    print(site / "index.html")
