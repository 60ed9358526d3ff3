"""The build hook: bundles the front end, writes the charts' specs, gathers licences and ships the templates."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).parent
FRONTEND = ROOT / "src" / "frontend"
STATIC = ROOT / "src" / "cutline" / "static"


class Frontend(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        STATIC.mkdir(exist_ok=True)
        # Every panel's file is imported, so that a new panel can register itself without being listed.
        panels = sorted(FRONTEND.glob("panels/*/*.tsx"))
        bundle("cutline.js", [FRONTEND / "vegaLite.ts", *panels])
        bundle("without_vega_lite.js", panels)
        for loader in FRONTEND.glob("hosts/*Loader.js"):
            shutil.copyfile(loader, STATIC / loader.name)
        sheets = [path.read_text("utf-8") for path in sorted(FRONTEND.glob("styles/*.css"))]
        (STATIC / "cutline.css").write_text("".join(sheets), "utf-8")
        (STATIC / "licences.txt").write_text(licences(), "utf-8")
        write_specs()
        if version != "editable":  # An editable install reads the checkout's templates.
            build_data["force_include"][str(ROOT / "templates")] = "cutline/templates"


def bundle(name: str, modules: list[Path]) -> None:
    """Writes one script that runs these modules and then `main.tsx`."""
    imports = [f'import "{path.resolve().as_uri()}";' for path in modules]
    main = (FRONTEND / "main.tsx").resolve().as_uri()
    options = ["--quiet", "--platform=browser", "--minify", "--config=deno.json", f"--output={STATIC / name}"]
    with TemporaryDirectory() as folder:
        entry = Path(folder, "entry.js")
        entry.write_text("\n".join([*imports, f'export {{ default }} from "{main}";']), "utf-8")
        subprocess.run(["deno", "bundle", *options, entry], cwd=FRONTEND, check=True)


def write_specs() -> None:
    """Imports the package from its source, which is why the build requires some of its dependencies."""
    sys.path.insert(0, str(ROOT / "src"))
    from cutline.render import specs

    specs.write_specs()
    allowed = ["--allow-read", "--allow-write"]
    subprocess.run(["deno", "run", "--quiet", *allowed, "schema/compile.ts", specs.FILE], cwd=FRONTEND, check=True)


def licences() -> str:
    """The notices of the bundled libraries, which minifying strips."""
    info = subprocess.run(["deno", "info", "--json", "main.tsx"], cwd=FRONTEND, check=True, capture_output=True)
    packages: dict[str, list[str]] = {}
    for name, package in sorted(json.loads(info.stdout)["npmPackages"].items()):
        for path in Path(package["localPath"]).glob("[Ll][Ii][Cc][Ee][Nn]*"):
            packages.setdefault(path.read_text("utf-8").strip(), []).append(name.split("_")[0])
    return "\n\n".join(f"== {', '.join(names)}\n\n{text}" for text, names in packages.items())
