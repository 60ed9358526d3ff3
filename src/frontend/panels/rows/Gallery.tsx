// The rows as a grid of pictures. A click on one opens its row, and the arrow keys move between them.

import { useState } from "preact/hooks";
import { Toggle } from "../../components/Panel.tsx";
import type { RowSet, ViewContext } from "../../model/context.ts";
import { count, fixed } from "../../model/formatting.ts";
import { upperValue } from "../../model/threshold.ts";
import type { Listed } from "../../schema/page.ts";
import { CorrectionMark } from "../corrections/Corrections.tsx";
import { cellText, type RowColumn } from "./columns.ts";
import { countLeftOut, Picture, rowName, usePictures } from "./Picture.tsx";

interface Props {
  context: ViewContext;
  data: Listed;
  columns: RowColumn[];
  /** The keys of the columns whose values stand under each picture, besides its row and its score. */
  captions: RowColumn["key"][];
  shown: number[];
  opened: number | null;
  open(row: number): void;
}

export function Gallery({ context, data, columns, captions, shown, opened, open }: Props) {
  const keys = shown.map((row) => data.pictures![row]);
  const absence = usePictures(context, keys);
  const [focused, setFocused] = useState(0);
  const score = columns.find((column) => column.isScore);
  const details = columns.filter(({ key }) => captions.includes(key));
  const leftOut = countLeftOut(context, keys);
  return (
    <>
      <div class="cl-gallery" role="group" aria-label="Pictures of the rows" onKeyDown={moveFocus}>
        {shown.map((row, i) => {
          const name = rowName(data, row);
          const hasName = data.index[row] !== "";
          return (
            <button
              // Rows of a lazy table that name one file share their picture's key.
              key={keys.indexOf(keys[i]) === i ? keys[i] : `repeat ${i}`}
              type="button"
              class="cl-tile"
              tabIndex={i === Math.min(focused, shown.length - 1) ? 0 : -1}
              aria-expanded={row === opened}
              onFocus={() => setFocused(i)}
              onClick={() => open(row)}
            >
              <Picture page={context.page} pictureKey={keys[i]} name={name} absence={absence} />
              <span>{[hasName && name, score && shortScore(context, score, row)].filter(Boolean).join(" · ")}</span>
              {details.map((column) => (
                <span key={column.key}>
                  {column.key !== "wrong" && `${column.title}: `}
                  <b>{cellText(column, row)}</b>
                </span>
              ))}
              <CorrectionMark data={data} row={row} />
            </button>
          );
        })}
      </div>
      {leftOut > 0 && (
        <div class="cl-note">
          To stay small, this report holds no picture of {count(leftOut)} of these rows. Mistakes come first.
        </div>
      )}
    </>
  );
}

/** A probability has two decimals, unless it is so near the threshold that rounding could take it across. */
function shortScore({ results }: ViewContext, column: RowColumn, row: number): string {
  const score = column.value(row) as number;
  const isNear = Math.abs(score - (upperValue(results.threshold) ?? Infinity)) < 0.005;
  return score < 0 || score > 1 || isNear ? cellText(column, row) : fixed(score, 2);
}

/** The columns that tell this set's rows apart. The panel's title already names the classes of a single cell. */
export function captionsOf({ subject }: ViewContext, set: RowSet, columns: RowColumn[]): RowColumn["key"][] {
  if (subject.residuals) return [0, 1]; // The actual and the predicted value.
  if (set.kind === "cell") return [];
  if (columns.some(({ key }) => key === "wrong")) return ["wrong"];
  return ["actual", "predicted"];
}

function moveFocus(event: KeyboardEvent) {
  const tiles = [...(event.currentTarget as Element).children] as HTMLElement[];
  const perLine = tiles.filter((tile) => tile.offsetTop === tiles[0].offsetTop).length;
  const place = tiles.indexOf(event.target as HTMLElement);
  const targets: Record<string, number> = {
    ArrowLeft: place - 1,
    ArrowRight: place + 1,
    ArrowUp: place - perLine,
    ArrowDown: place + perLine,
    Home: 0,
    End: tiles.length - 1,
  };
  if (!(event.key in targets) || event.altKey || event.metaKey) return;
  event.preventDefault();
  tiles[targets[event.key]]?.focus();
}

export interface GalleryChoice {
  asPictures: boolean;
  setAsPictures(asPictures: boolean): void;
}

export function GallerySwitch({ asPictures, setAsPictures }: GalleryChoice) {
  return (
    <>
      <Toggle on={!asPictures} set={() => setAsPictures(false)}>Table</Toggle>
      <Toggle on={asPictures} set={() => setAsPictures(true)}>Pictures</Toggle>
    </>
  );
}
