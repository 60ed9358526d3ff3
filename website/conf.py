"""Sphinx's settings. `build.py` copies this file next to the pages."""

from cutline import __version__

project = "cutline"
html_title = f"cutline {__version__}"
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
root_doc = "index"
include_patterns = ["*.md", "*.rst", "docs/**.md"]

myst_enable_extensions = ["html_image"]
myst_heading_anchors = 4
default_role = "code"  # Docstrings quote names as Markdown does.
autodoc_default_options = {"members": True, "member-order": "bysource"}
autodoc_typehints = "none"
napoleon_use_ivar = True

html_theme = "furo"  # It uses the reader's own fonts, and asks no other host for anything.
html_theme_options = {
    f"{mode}_css_variables": {
        f"color-{name}": blue
        for name in ("brand-primary", "brand-content", "brand-visited", "api-name", "api-pre-name")
    }
    for mode, blue in {"light": "#1f5fa8", "dark": "#7db2f0"}.items()
}
html_static_path = ["style.css"]
html_css_files = ["style.css"]
html_extra_path = ["live"]
html_copy_source = False
html_show_copyright = False
