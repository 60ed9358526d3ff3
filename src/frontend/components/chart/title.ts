// Adds a title to a chart that is saved as SVG, since the page's headings are not part of the chart.

const SVG = "http://www.w3.org/2000/svg";
const [MARGIN, LINE_HEIGHT] = [10, 18];

/** Puts the title and the notes above the chart, and widens the picture if they need it. */
export function withTitle(chart: string, title: string, notes: string[]): string {
  const file = new DOMParser().parseFromString(chart, "image/svg+xml");
  const root = file.documentElement;
  if (file.querySelector("parsererror")) return chart; // XML has no way to write some control characters.
  const lines = [title, ...notes];
  const added = MARGIN + LINE_HEIGHT * lines.length;
  const ruler = document.createElement("canvas").getContext("2d")!;
  let width = Number(root.getAttribute("width"));
  const height = Number(root.getAttribute("height")) + added;

  for (const [i, line] of lines.entries()) {
    const text = root.appendChild(file.createElementNS(SVG, "text"));
    ruler.font = i ? "12px sans-serif" : "bold 14px sans-serif";
    text.textContent = line;
    text.setAttribute("x", String(MARGIN));
    text.setAttribute("y", String(LINE_HEIGHT * (i + 1) - added));
    text.setAttribute("style", `font: ${ruler.font}; fill: #1c2430`);
    width = Math.max(width, Math.ceil(ruler.measureText(line).width) + 2 * MARGIN);
  }
  root.insertBefore(file.createElementNS(SVG, "title"), root.firstChild).textContent = title;
  root.setAttribute("width", String(width));
  root.setAttribute("height", String(height));
  root.setAttribute("viewBox", `0 ${-added} ${width} ${height}`);
  return new XMLSerializer().serializeToString(file);
}
