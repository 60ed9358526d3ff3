// The controls that give the open row its right label or a note.

import { useContext, useRef, useState } from "preact/hooks";
import type { ViewContext } from "../../model/context.ts";
import { isEmpty, withLabel } from "../../model/rows/corrections.ts";
import { predictedAt } from "../../model/rows/rows.ts";
import type { RowData } from "../../model/rows/rowSets.ts";
import type { RowLabel } from "../../schema/page.ts";
import { Corrections } from "./Corrections.tsx";

/** With more classes than this, a box searches them, and only a row's likely labels get buttons. */
const FEW_CLASSES = 12;

export function LabelEditor({ context, data, row }: { context: ViewContext; data: RowData; row: number }) {
  const corrections = useContext(Corrections);
  const element = useRef<HTMLDivElement>(null);
  if (!corrections) return null;
  const { subject: { classes }, store, made } = corrections;
  const [id, actual] = [data.ids![row], data.labels![row]];
  const correction = made.get(id) ?? { id, index: String(data.index[row]), actual, corrected: null, note: "" };
  const label = correction.corrected ?? actual;
  const setLabel = (to: RowLabel | null) => store.save([withLabel(correction, to)]);
  // A folded branch is predicted, which is not a class.
  const predicted = "lists" in data || context.folded.length
    ? classes.length
    : predictedAt(data, row, context.results.threshold, classes.length);

  function undo() {
    store.save([{ ...correction, corrected: null, note: "" }]);
    element.current!.querySelector<HTMLElement>("select, input, button")!.focus();
  }

  return (
    <div ref={element} class="cl-label-editor" role="group" aria-label="Correct this row">
      <span class="cl-label-choice">
        <span class="cl-note" aria-hidden="true">{controlName(classes, label)}</span>
        {Array.isArray(label)
          ? <LabelSet {...{ classes, label, setLabel }} likely={[actual, data.top?.classes[row] ?? []].flat()} />
          : classes.length
          ? <ClassMenu key={id} name={controlName(classes, label)} classes={classes} chosen={label} choose={setLabel} />
          : <NumberBox key={id} value={label} setValue={setLabel} />}
        {predicted < classes.length && predicted !== actual && (
          <button
            type="button"
            class="cl-button"
            aria-pressed={label === predicted}
            onClick={() => setLabel(label === predicted ? null : predicted)}
          >
            Use the prediction
          </button>
        )}
      </span>
      <input
        class="cl-box cl-note-box"
        aria-label="Note"
        placeholder="Add a note"
        value={correction.note}
        onInput={(event) => store.save([{ ...correction, note: event.currentTarget.value }])}
      />
      {!isEmpty(correction) && <button type="button" class="cl-button" onClick={undo}>Undo</button>}
      <span class="cl-note cl-label-hint">
        {context.kernel ? "" : "Corrections stay in this browser, not in the file: download them to pass them on. "}
        The page’s figures stay those of the original labels.
      </span>
    </div>
  );
}

function controlName(classes: string[], label: RowLabel): string {
  if (Array.isArray(label)) return "Right labels";
  return classes.length ? "Right label" : "Right value";
}

interface MenuProps {
  name: string;
  classes: string[];
  /** With null, the menu shows its name. */
  chosen: number | null;
  choose(code: number): void;
}

function ClassMenu({ name, classes, chosen, choose }: MenuProps) {
  const [typed, setTyped] = useState("");
  const search = typed.trim().toLowerCase();
  const matches = [...classes.keys()].filter((code) => classes[code].toLowerCase().includes(search));
  const best = matches.find((code) => classes[code] === typed) ??
    matches.find((code) => classes[code].toLowerCase() === search) ?? matches[0];

  function pick(code: number) {
    choose(code);
    setTyped("");
  }

  const prompt = search ? (best === undefined ? "No match" : `Enter picks ${classes[best]}`) : name;
  const showsPrompt = search !== "" || chosen === null;
  return (
    <>
      {classes.length > FEW_CLASSES && (
        <input
          type="search"
          class="cl-box cl-search"
          aria-label="Find a label"
          placeholder="Find a label"
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
          onKeyDown={(event) => {
            if (event.key === "Enter" && !event.isComposing && search && best !== undefined) pick(best);
          }}
        />
      )}
      <select
        class="cl-box"
        aria-label={name}
        value={showsPrompt ? "" : chosen!}
        onChange={(event) => pick(Number(event.currentTarget.value))}
      >
        {showsPrompt && <option value="" disabled>{prompt}</option>}
        {matches.map((code) => <option key={code} value={code}>{classes[code]}</option>)}
      </select>
    </>
  );
}

function LabelSet(props: { classes: string[]; label: number[]; likely: number[]; setLabel(label: number[]): void }) {
  const { classes, label, likely, setLabel } = props;
  const ascending = (codes: number[]) => [...new Set(codes)].sort((a, b) => a - b);
  const add = (code: number) => setLabel(ascending([...label, code]));
  const areFew = classes.length <= FEW_CLASSES;
  return (
    <>
      {(areFew ? [...classes.keys()] : ascending([...likely, ...label])).map((code) => (
        <button
          key={code}
          type="button"
          class="cl-button"
          aria-pressed={label.includes(code)}
          onClick={() => label.includes(code) ? setLabel(label.filter((one) => one !== code)) : add(code)}
        >
          {classes[code]}
        </button>
      ))}
      {!areFew && <ClassMenu name="Add a label" classes={classes} chosen={null} choose={add} />}
    </>
  );
}

/** It saves at each key, so it keeps the text as typed until the focus leaves. A typo changes nothing. */
function NumberBox({ value, setValue }: { value: number; setValue(value: number | null): void }) {
  const [typed, setTyped] = useState<string | null>(null);
  const read = (text: string) => text.trim() && Number.isFinite(Number(text)) ? Number(text) : null;
  return (
    <input
      class="cl-box cl-number-box"
      aria-label="Right value"
      aria-invalid={!!typed && read(typed) === null}
      value={typed ?? String(value)}
      onInput={({ currentTarget: { value: text } }) => {
        setTyped(text);
        if (!text.trim() || read(text) !== null) setValue(read(text));
      }}
      onBlur={() => setTyped(null)}
    />
  );
}
