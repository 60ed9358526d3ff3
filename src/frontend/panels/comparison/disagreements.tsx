// The rows that one model gets right and another gets wrong.

import { useState } from "preact/hooks";
import { partNote } from "../../components/Download.tsx";
import { Panel } from "../../components/Panel.tsx";
import { More, Table } from "../../components/Table.tsx";
import type { ViewProps } from "../../model/context.ts";
import { count, counted } from "../../model/formatting.ts";
import { parseIndex } from "../../model/settings.ts";
import type { Listed } from "../../schema/page.ts";
import { cellText, listedColumns, type RowColumn } from "../rows/columns.ts";
import { Gallery, GallerySwitch } from "../rows/Gallery.tsx";
import { hasPictures, LargePicture, rowName } from "../rows/Picture.tsx";
import { Text } from "../rows/RowTable.tsx";
import { searchAndSort } from "../rows/useRows.ts";

export function Disagreements({ context }: ViewProps) {
  const { pairs, leader, rival } = context.subject.comparison!;
  const sides = pairs.flatMap((pair) => pair.sides);
  const summarised = sides.findIndex(({ right, wrong }) => right === leader && wrong === rival);
  const { settings } = context;
  const chosen = parseIndex(settings.get("pair"), sides.length) ?? Math.max(summarised, 0);
  const side = sides[chosen];
  const typed = settings.get("search") ?? "";
  const setTyped = (text: string) => settings.set({ search: text || null });
  const [asPictures, setAsPictures] = useState(true);
  const isGallery = asPictures && hasPictures(context, side.rows);
  const search = typed.trim();
  const held = side.rows.index.length;
  const columns = listedColumns(side.rows);
  const rows = searchAndSort([...side.rows.index.keys()], columns, { search, sort: null });
  const download = {
    name: `${side.right} is right, ${side.wrong} is wrong${search && ` matching ${search}`}`,
    note: held < side.count ? partNote(rows.length, search ? null : side.count) : "",
  };
  return (
    <Panel view="disagreements">
      <div class="cl-toolbar cl-field">
        <select
          class="cl-box"
          aria-label="Which models"
          value={chosen}
          onChange={(event) => settings.set({ pair: event.currentTarget.value })}
        >
          {sides.map(({ right, wrong }, i) => <option key={i} value={i}>{right} is right, {wrong} is wrong</option>)}
        </select>
        <span class="cl-aside">
          {counted(side.count, "row")}
          {held < side.count && `; this page holds ${count(held)}${held ? ", and searches and sorts only those" : ""}`}
        </span>
        {held > 0 && (
          <input
            type="search"
            class="cl-box cl-search"
            aria-label="Search rows"
            placeholder="Search these rows"
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
        )}
        {held > 0 && hasPictures(context, side.rows) && <GallerySwitch {...{ asPictures, setAsPictures }} />}
      </div>
      {search && !rows.length && <div class="cl-note">No row matches.</div>}
      {rows.length > 0 && isGallery && <Pictures key={chosen} {...{ context, columns, rows }} data={side.rows} />}
      {rows.length > 0 && !isGallery && (
        <Table
          key={chosen}
          label="Disagreements"
          columns={columns.map((column) => ({
            ...column,
            show: (row: number) => <Text text={cellText(column, row)} folds />,
          }))}
          rows={rows}
          limit={10}
          sortable
          download={download}
        />
      )}
    </Panel>
  );
}

function Pictures(
  { context, data, columns, rows }: ViewProps & { data: Listed; columns: RowColumn[]; rows: number[] },
) {
  const [wanted, setWanted] = useState(10);
  const [opened, setOpened] = useState<number | null>(null);
  const shown = rows.slice(0, wanted);
  // The first of the two models is right, so its answer says what the actual label is.
  const captions = columns.filter(({ title }) => title.endsWith(" says")).slice(0, 2).map(({ key }) => key);
  const open = (row: number) => setOpened(row === opened ? null : row);
  return (
    <>
      <Gallery {...{ context, data, columns, captions, shown, opened, open }} />
      {opened !== null && (
        <div class="cl-open-row cl-open-row-body" role="group" aria-label={rowName(data, opened)}>
          <LargePicture context={context} data={data} row={opened} />
          <dl class="cl-row-values">
            {columns.map((column) => (
              <div key={column.key}>
                <dt>{column.title}</dt>
                <dd>{cellText(column, opened)}</dd>
              </div>
            ))}
          </dl>
        </div>
      )}
      <More onClick={shown.length < rows.length ? () => setWanted(wanted + 100) : undefined}>
        Showing {count(shown.length)} of {count(rows.length)}.
      </More>
    </>
  );
}
