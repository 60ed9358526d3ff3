// One row in full: all its columns, and its highest class scores.

import { useLayoutEffect, useRef } from "preact/hooks";
import type { ViewContext } from "../../model/context.ts";
import { scoreText } from "../../model/formatting.ts";
import type { RowData } from "../../model/rows/rowSets.ts";
import { LabelEditor } from "../corrections/LabelEditor.tsx";
import type { RowColumn } from "./columns.ts";
import { LargePicture, rowName } from "./Picture.tsx";

interface Props {
  context: ViewContext;
  data: RowData;
  row: number;
  columns: RowColumn[];
  /** These open the rows before and after this one. Each is absent at its end of the list. */
  previous?(): void;
  next?(): void;
  close(): void;
}

export function OpenRow({ context, data, row, columns, previous, next, close }: Props) {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!element.current!.contains(document.activeElement)) element.current!.focus({ preventScroll: true });
    element.current!.scrollIntoView({ block: "nearest" });
  }, [data, row]);
  const title = rowName(data, row, { asTitle: true });
  return (
    <div ref={element} class="cl-open-row" role="group" aria-label={title} tabIndex={-1}>
      <div class="cl-rows-header">
        <b aria-live="polite">{title}</b>
        <span class="cl-rows-tools">
          <button
            type="button"
            class="cl-button"
            aria-label="Previous row"
            aria-disabled={!previous}
            onClick={previous}
          >
            ←
          </button>
          <button type="button" class="cl-button" aria-label="Next row" aria-disabled={!next} onClick={next}>→</button>
          <button type="button" class="cl-button" aria-label="Close this row" onClick={close}>✕</button>
        </span>
      </div>
      <div class="cl-open-row-body">
        <LargePicture context={context} data={data} row={row} />
        <dl class="cl-row-values">
          {columns.filter(({ key }) => key !== "index").map(({ key, title, show, value }) => (
            <div key={key}>
              <dt>{title}</dt>
              <dd>{(show ?? value)(row)}</dd>
            </div>
          ))}
        </dl>
        <TopScores context={context} data={data} row={row} />
      </div>
      <LabelEditor context={context} data={data} row={row} />
    </div>
  );
}

function TopScores({ context, data: { top }, row }: Pick<Props, "context" | "data" | "row">) {
  if (!top) return null;
  const scores = top.scores[row];
  const areShares = scores.every((score) => score >= 0 && score <= 1);
  return (
    <div class="cl-top-scores" role="group" aria-label="Top scores">
      <span class="cl-note">Top scores</span>
      {top.classes[row].map((code, i) => (
        <div key={code}>
          <span>{context.unfolded.classes[code]}</span>
          <span aria-hidden="true">{areShares && <i style={{ width: `${100 * scores[i]}%` }} />}</span>
          <span>{scoreText(scores[i])}</span>
        </div>
      ))}
    </div>
  );
}
