// Saves a table as CSV, or a chart as SVG.

interface Props {
  name: string;
  kind: "csv" | "svg";
  /** Says so if the file is incomplete, as in "only 100 rows". */
  note?: string;
  content(): string | Promise<string>;
}

export function Download({ name, kind, note = "", content }: Props) {
  async function save() {
    const link = document.createElement("a");
    const type = { csv: "text/csv", svg: "image/svg+xml" }[kind];
    link.href = URL.createObjectURL(new Blob([await content()], { type }));
    link.download = `${`${name} ${note}`.trim().toLowerCase().replace(/[^\p{L}\d]+/gu, "-")}.${kind}`;
    link.click();
    URL.revokeObjectURL(link.href);
  }
  const format = kind.toUpperCase() + (note && `, ${note}`);
  return (
    <button
      type="button"
      class="cl-download"
      aria-label={`Download as ${format}`}
      title={`${name} as ${format}`}
      onClick={save}
    >
      ↓ {format}
    </button>
  );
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
