// Gives the page's corrections to the components that show them: a row's mark, and the count in the footer.

import { type ComponentChildren, createContext } from "preact";
import { useContext, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { csv, Download } from "../../components/Download.tsx";
import { type CorrectionStore, fileLines, labelText } from "../../model/rows/corrections.ts";
import { counted } from "../../model/formatting.ts";
import type { Correction, Listed, Subject } from "../../schema/page.ts";

interface Value {
  /** The page's own subject, whose class codes do not change when branches are folded. */
  subject: Subject;
  store: CorrectionStore;
  made: Map<number, Correction>;
  earlier: Correction[];
}

/** It is null on a page whose rows cannot be corrected. */
export const Corrections = createContext<Value | null>(null);

export function WithCorrections(
  { subject, store, children }: { subject: Subject; store: CorrectionStore | null; children: ComponentChildren },
) {
  const [changes, setChanges] = useState(0);
  useLayoutEffect(() => store?.subscribe(() => setChanges((before) => before + 1)), [store]);
  const value = useMemo(() => store && { subject, store, made: store.get(), earlier: store.earlier() }, [
    store,
    changes,
  ]);
  return <Corrections.Provider value={value}>{children}</Corrections.Provider>;
}

/** Says what a row was corrected to, or that it has a note. */
export function CorrectionMark({ data, row }: { data: Listed; row: number }) {
  const corrections = useContext(Corrections);
  const correction = corrections?.made.get(data.ids![row]);
  if (!corrections || !correction) return null;
  const { corrected, note } = correction;
  const label = corrected === null ? "" : `label → ${labelText(corrections.subject, corrected)}`;
  return <span class="cl-correction" title={note}>{[label, note && "note"].filter(Boolean).join(" · ")}</span>;
}

export function CorrectionCount() {
  const corrections = useContext(Corrections);
  if (!corrections) return null;
  const { subject, store, earlier } = corrections;
  const made = [...corrections.made.values()];
  const labels = made.filter(({ corrected }) => corrected !== null).length;
  const notes = made.filter(({ note }) => note).length;
  const counts = [labels > 0 && `${counted(labels, "label")} corrected`, notes > 0 && counted(notes, "note")];
  return (
    <>
      {earlier.length > 0 && (
        <button type="button" class="cl-link" onClick={() => store.save(earlier)}>
          Restore {counted(earlier.length, "earlier correction")}
        </button>
      )}
      <span class="cl-correction-count" aria-live="polite">{counts.filter(Boolean).join(", ")}</span>
      {made.length > 0 && (
        <Download
          name="corrections"
          kind="csv"
          text="Corrections"
          content={() => csv(fileLines(subject, made))}
        />
      )}
    </>
  );
}

/** Keeps the count and the download on the page while no rows are open. */
export function CorrectionReminder() {
  if (!useContext(Corrections)?.made.size) return null;
  return (
    <div class="cl-rows-downloads">
      <CorrectionCount />
    </div>
  );
}

export function StorageWarning() {
  if (!useContext(Corrections)?.store.isAtRisk()) return null;
  return (
    <div class="cl-warning" role="alert">
      This browser cannot store your corrections. Download them before you reload or close the page.
    </div>
  );
}
