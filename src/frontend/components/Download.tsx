// Saves a table as CSV, or a chart as SVG.

import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { count, counted } from "../model/formatting.ts";

/** The class, label or model that a nested view shows. Its downloads are named after it. */
export const DownloadScope = createContext("");

interface Props {
  name: string;
  kind: "csv" | "svg";
  /** What the button says, in place of the format. */
  text?: string;
  /** Says so if the file is incomplete, as in "only 100 of 760 rows". */
  note?: string;
  content(title: string): string | Promise<string>;
}

export function Download({ name: given, kind, text, note = "", content }: Props) {
  const scope = useContext(DownloadScope);
  const name = scope ? `${scope}: ${given}` : given;
  async function save() {
    const link = document.createElement("a");
    const type = { csv: "text/csv", svg: "image/svg+xml" }[kind];
    link.href = URL.createObjectURL(new Blob([await content(name)], { type }));
    link.download = `${[fileName(name), fileName(note)].filter(Boolean).join("-")}.${kind}`;
    link.click();
    URL.revokeObjectURL(link.href);
  }
  const format = kind.toUpperCase() + (note && `, ${note}`);
  return (
    <button
      type="button"
      class="cl-download"
      aria-label={`Download ${text ? `${text.toLowerCase()} ` : ""}as ${format}`}
      title={`${name} as ${format}`}
      onClick={save}
    >
      ↓ {text ? text + (note && ` (${note})`) : format}
    </button>
  );
}

/** Keeps letters and digits, and the points within numbers. File systems limit the length of a name. */
function fileName(text: string): string {
  const words = text.toLowerCase().replace(/(\d),(\d{3})/g, "$1$2").match(/\d+\.\d+|[\p{L}\p{M}\d]+/gu) ?? [];
  return [...words.join("-")].slice(0, 80).join("");
}

/** The note for a file that holds only part of the rows. `total` is null if it is unknown. */
export function partNote(rows: number, total: number | null, noun = "row"): string {
  return total === null ? `only ${counted(rows, noun)}` : `only ${count(rows)} of ${counted(total, noun)}`;
}

/** Writes the lines as CSV. The byte order mark tells Excel that it is UTF-8. */
export function csv(lines: (string | number | null)[][]): string {
  return `\ufeff${lines.map((line) => line.map(field).join(",")).join("\r\n")}\r\n`;
}

function field(value: string | number | null): string {
  if (typeof value !== "string") return value === null || Number.isNaN(value) ? "" : String(value);
  // A spreadsheet would run text that starts like a formula.
  const text = /^\s*[=+\-@]|^[\t\r]/.test(value) && !/^-\d+(\.\d+)?$/.test(value) ? `'${value}` : value;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
