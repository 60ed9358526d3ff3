// Draws a notebook's own Altair chart in an export, in place of its static image.

import { parse, View } from "vega";
import { expressionInterpreter } from "vega-interpreter";
import { compile, type Config } from "vega-lite";
import { Handler } from "vega-tooltip";

// The export's style sheet sets these variables.
const [INK, MUTED, GRID, EDGE] = ["ink", "muted", "grid", "edge"].map((name) => `var(--${name})`);
const GUIDE = { labelColor: MUTED, labelFontSize: 11, titleColor: INK, titleFontWeight: "normal" } as const;
const THEME: Config = {
  background: "transparent",
  font: "Inter, system-ui, 'Segoe UI', Helvetica, Arial, sans-serif",
  view: { stroke: GRID },
  axis: { ...GUIDE, gridColor: GRID, domainColor: EDGE, tickColor: EDGE },
  legend: GUIDE,
  header: GUIDE,
  title: { color: INK, subtitleColor: MUTED },
  text: { color: INK },
  rule: { color: INK },
};

/** Whether a spec names a colour, which its author will have chosen for a white page. */
function namesColour(part: unknown): boolean {
  if (typeof part === "string") return part !== "transparent" && CSS.supports("color", part);
  return Object.entries(part ?? {}).some(([key, item]) => !["data", "datasets"].includes(key) && namesColour(item));
}

export async function drawAltair(data: Element) {
  const element = data.parentElement!;
  const still = element.querySelector("img")!;
  const container = element.appendChild(document.createElement("div"));
  try {
    const spec = JSON.parse(data.textContent!);
    element.classList.toggle("paper", namesColour(spec));
    element.classList.toggle("wide", spec.width === "container");
    const view = new View(parse(compile(spec, { config: THEME }).spec, undefined, { ast: true }), {
      expr: expressionInterpreter,
      renderer: "svg",
      container,
      hover: true,
      tooltip: new Handler().call,
    });
    await view.runAsync();
    still.remove();
  } catch (error) {
    container.remove();
    console.warn("cutline keeps a chart as a static image:", error);
  }
}
