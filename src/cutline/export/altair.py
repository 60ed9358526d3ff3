"""A notebook's own Altair charts, which `src/frontend/hosts/altair.ts` draws."""

import json
import re
from collections.abc import Mapping
from html import escape
from typing import Any

from cutline.charts.svg import InvalidSpecError, RendererError, to_svg, warn_of_no_still_charts
from cutline.export.offline import data_uri, note, omitted
from cutline.render.builder import json_ready, to_json

MIME_TYPE = re.compile(r"application/vnd\.vegalite\.v\d+\+json")
# Altair's default renderer writes a script that fetches Vega, and ends by passing the spec to this function.
CALL = re.compile(r"\(function\(spec, embedOpt\)\{.*?\n\s*\}\)\((?=\{)", re.DOTALL)


def fix_mime_types(data: dict[str, Any]) -> None:
    """Altair 6 ends its MIME type in ".json", which nbformat refuses: it takes JSON only under "+json"."""
    for kind in [kind for kind in data if kind.startswith("application/vnd.vega") and kind.endswith(".json")]:
        data[kind.removesuffix(".json") + "+json"] = data.pop(kind)


def find_spec(data: Mapping[str, Any]) -> dict[str, Any] | None:
    """The Vega-Lite spec in an output's MIME bundle, if it has one."""
    spec = next((value for kind, value in data.items() if MIME_TYPE.fullmatch(kind)), None)
    try:
        if isinstance(spec, str):
            spec = json.loads(spec)
        elif spec is None and (call := CALL.search(html := data.get("text/html", ""))):
            spec = json.JSONDecoder().raw_decode(html, call.end())[0]
    except json.JSONDecodeError:
        return None
    return json_ready(spec) if isinstance(spec, dict) and "/vega/" not in spec.get("$schema", "") else None


def chart_html(spec: dict[str, Any]) -> str:
    """The spec, and a static image that the script replaces with the interactive chart."""
    if _loads_from_url(spec):
        return omitted("a chart that loads its data or images from an address", "Pass the chart a DataFrame.")
    sized = {key: 400 if value == "container" else value for key, value in spec.items()}
    label = escape(str(spec.get("description", "Chart")))
    try:
        still = f'<img src="{data_uri("image/svg+xml", to_svg(sized))}" alt="{label}">'
    except InvalidSpecError:
        return note("This chart could not be drawn: its specification is not valid Vega-Lite.", "Fix the chart.")
    except RendererError as error:
        warn_of_no_still_charts("export", error)
        still = '<img alt="This chart needs scripts.">'
    return f'<div class="cutline-altair"><script type="application/json">{to_json(spec)}</script>{still}</div>'


def _loads_from_url(part: Any) -> bool:
    if isinstance(part, dict):
        return "url" in part or any(
            _loads_from_url(item) for key, item in part.items() if key not in ("datasets", "values")
        )
    return isinstance(part, list) and any(map(_loads_from_url, part))
