// The two boxes that find a class, and one of its cells, among many classes.

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { ViewProps } from "../../../model/context.ts";
import { unfoldedTo } from "../../../model/hierarchy.ts";
import { findName } from "../../../model/order.ts";
import type { Show } from "./window.ts";

export function ClassSearch({ context, show }: ViewProps & { show: Show }) {
  const { subject, unfolded, folded, focus, selection } = context;
  const { classes } = subject;
  const [list] = useState(() => `cutline-${Math.random()}`); // The id must differ between the explorers on a page.
  const names = useMemo(() => [...new Set([...classes, ...unfolded.classes])], [classes]);
  const options = useMemo(() => names.map((name) => <option key={name} value={name} />), [names]);
  const actual = focus === null ? null : classes[focus];
  const predicted = focus !== null && selection?.[0] === focus ? classes[selection[1]] ?? null : null;
  // A reader who empties the first box in order to type another class keeps the second.
  const [keptPredicted, setKeptPredicted] = useState<string | null>(null);
  const afterUnfolding = useRef<[string, string | null] | null>(null);

  function find(actualName: string, predictedName: string | null) {
    const wanted = predictedName === null ? [actualName] : [actualName, predictedName];
    const hidden = wanted.filter((name) => !classes.includes(name) && unfolded.classes.includes(name));
    if (hidden.length) {
      afterUnfolding.current = [actualName, predictedName];
      context.fold(unfoldedTo(folded, hidden.map((name) => unfolded.tree!.paths[unfolded.classes.indexOf(name)])));
      return;
    }
    // Unfolding one of the two can replace the other by its children.
    const [row, column] = wanted.map((name) => classes.indexOf(name)).filter((code) => code >= 0);
    context.change({ focus: row });
    context.select(column === undefined ? null : [row, column]);
    show([row], [column ?? row]);
  }

  useLayoutEffect(() => {
    const wanted = afterUnfolding.current;
    afterUnfolding.current = null;
    if (wanted) find(...wanted);
  }, [subject]);

  function clear() {
    setKeptPredicted(predicted);
    context.change({ focus: null });
    context.select(null);
    show([], []);
  }

  return (
    <>
      <NameBox
        {...{ names, list, clear }}
        label="Find a class"
        value={actual}
        choose={(name) => find(name, predicted ?? keptPredicted)}
        onDone={() => setKeptPredicted(null)}
      />
      {actual !== null && (
        <NameBox
          {...{ names, list }}
          label="… predicted as"
          value={predicted}
          choose={(name) => find(actual, name)}
          clear={() => find(actual, null)}
        />
      )}
      <datalist id={list}>{options}</datalist>
    </>
  );
}

interface BoxProps {
  label: string;
  names: string[];
  /** The id of the list of suggestions. */
  list: string;
  value: string | null;
  choose(name: string): void;
  clear(): void;
  /** Called once the reader has finished typing. */
  onDone?(): void;
}

/** Shows the class that is in effect, except while the reader types. Enter finds it again, even if it is unchanged. */
function NameBox({ label, names, list, value, choose, clear, onDone }: BoxProps) {
  const [draft, setDraft] = useState<string | null>(null);
  useLayoutEffect(() => setDraft(null), [value]);

  function search(text: string) {
    const name = findName(names, text);
    if (name === undefined && text.trim()) return;
    if (name !== undefined) choose(name);
    setDraft(null);
    onDone?.();
  }

  function onInput(text: string) {
    setDraft(text);
    if (!text && value !== null) clear();
  }

  return (
    <input
      type="search"
      class="cl-box cl-search"
      list={list}
      aria-label={label}
      aria-invalid={Boolean(draft?.trim()) && findName(names, draft!) === undefined}
      placeholder={label}
      value={draft ?? value ?? ""}
      onInput={(event) => onInput(event.currentTarget.value)}
      onChange={(event) => draft !== null && search(event.currentTarget.value)}
      onKeyDown={(event) => event.key === "Enter" && search(event.currentTarget.value)}
    />
  );
}
