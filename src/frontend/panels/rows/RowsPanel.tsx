// The panel of the rows behind a count. It has a header, a body, the open row and a footer.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { NO_KERNEL } from "../../components/activity.ts";
import { csv, Download, partNote } from "../../components/Download.tsx";
import { Memo } from "../../components/Memo.tsx";
import { More } from "../../components/Table.tsx";
import type { RowSet, RowSort, ViewContext, ViewProps } from "../../model/context.ts";
import { count, counted } from "../../model/formatting.ts";
import { describe, type Description, openSet, type RowData, setKey } from "../../model/rows/rowSets.ts";
import type { KeptLists, KeptRows } from "../../schema/page.ts";
import { CorrectionCount, CorrectionReminder, StorageWarning } from "../corrections/Corrections.tsx";
import { columnsOf } from "./columns.ts";
import { captionsOf, Gallery, type GalleryChoice, GallerySwitch } from "./Gallery.tsx";
import { OpenRow } from "./OpenRow.tsx";
import { hasPictures } from "./Picture.tsx";
import { contents, RowTable } from "./RowTable.tsx";
import { type Found, useRows } from "./useRows.ts";

const INITIAL_ROWS = 10;
const ABSENT = {
  counts: "Only counts were given, so there are no rows to list.",
  withheld: "The rows were left out of this page.",
};

/** The panel in its place under the matrix. A multi-label page has it under the labels' own matrices instead. */
export function Rows({ context }: ViewProps) {
  const { outer, subject } = context;
  if (outer) return <RowsPanel context={outer.context} set={outer.set} close={() => context.select(null)} />;
  return subject.tally.labels ? null : <OpenRows context={context} />;
}

export function OpenRows({ context }: ViewProps) {
  const set = openSet(context);
  return (
    <>
      <RowsPanel context={context} set={set} close={() => context.showRows(null)} />
      {!set && <CorrectionReminder />}
    </>
  );
}

interface Props {
  context: ViewContext;
  set: RowSet;
  close(): void;
}

function RowsPanel({ context, set, close }: Omit<Props, "set"> & { set: RowSet | null }) {
  const element = useRef<HTMLElement>(null);
  const opener = useRef<HTMLElement | null>(null);
  const key = setKey(set);
  const shownKey = useRef(key);
  const [asPictures, setAsPictures] = useState(true);

  // The panel comes into view when the reader opens it, but not when the page loads or Python selects a cell.
  useLayoutEffect(() => {
    const panel = element.current;
    const hasChanged = key !== shownKey.current;
    shownKey.current = key;
    if (!panel || !hasChanged || !panel.closest(".cutline")!.matches(":hover, :focus-within")) return;
    opener.current = document.activeElement as HTMLElement | null;
    // A matrix keeps the focus for its arrow keys, and the search for a class keeps it for typing.
    if (!opener.current?.closest(".cl-grid, .cl-heatmap, .cl-search")) panel.focus({ preventScroll: true });
    panel.scrollIntoView({ block: "nearest" });
  }, [key]);

  if (!set) return null;
  const kept = (context.subject.lists ?? context.subject.rows)!;
  const description = describe(context, set);

  function closeAndReturn() {
    close();
    opener.current?.focus();
  }

  return (
    <section
      ref={element}
      class="cl-rows"
      data-view="rows"
      aria-label={description.title}
      tabIndex={-1}
      onKeyDown={(event) => onEscape(event, closeAndReturn)}
    >
      {"absent" in kept
        ? (
          <>
            <Header title={description.title} close={closeAndReturn} />
            <div class="cl-note">{ABSENT[kept.absent]}</div>
          </>
        )
        : (
          <Listing
            key={key}
            {...{ context, set, kept, description }}
            choice={{ asPictures, setAsPictures }}
            close={closeAndReturn}
          />
        )}
    </section>
  );
}

function onEscape(event: KeyboardEvent, close: () => void) {
  // In a field that has text, Escape belongs to the field.
  if (event.key !== "Escape" || event.defaultPrevented || (event.target as HTMLInputElement).value) return;
  event.preventDefault();
  close();
}

function Header(props: { title: string; order?: string; close(): void; children?: ComponentChildren }) {
  return (
    <div class="cl-rows-header">
      <div class="cl-heading">
        <span>
          <b>{props.title}</b>
          {props.order && ` · ${props.order}`}
        </span>
      </div>
      <span class="cl-rows-tools">
        {props.children}
        <button type="button" class="cl-button" aria-label="Close rows" onClick={props.close}>✕</button>
      </span>
    </div>
  );
}

interface ListingProps extends Props {
  kept: KeptRows | KeptLists;
  description: Description;
  choice: GalleryChoice;
}

function Listing(
  { context, set, kept, description, choice, close }: ListingProps,
) {
  const [typed, setTyped] = useState("");
  const [sort, setSort] = useState<RowSort | null>(null);
  const [wanted, setWanted] = useState(INITIAL_ROWS);
  // The open row keeps its table, so it stays open when a search or the slider takes it out of the list.
  const [opened, setOpened] = useState<{ data: RowData; row: number } | null>(null);
  const rowOpener = useRef<HTMLElement | null>(null);
  const search = typed.trim();
  const total = context.subject.weighted ? null : description.total;
  const found = useRows(context, kept, set, total, { search, sort, count: wanted });
  const { data, columns, rows } = found;
  const shown = rows.slice(0, wanted);
  const openedHere = opened?.data === data ? opened.row : null;
  const place = openedHere === null ? -1 : shown.indexOf(openedHere);
  const sortedBy = columns.find(({ key }) => key === sort?.key);
  const hasMore = shown.length < found.matches || (context.kernel && data === kept && found.onlyAmong !== null);
  const wholeSize = search ? null : total;
  const isWhole = found.onlyAmong === null && rows.length === found.matches;

  function open(row: number) {
    rowOpener.current = document.activeElement as HTMLElement | null;
    setOpened(row === openedHere ? null : { data, row });
  }

  function closeRow() {
    setOpened(null);
    rowOpener.current?.focus();
  }

  function step(by: number) {
    const row = shown[place + by];
    return place < 0 || row === undefined ? undefined : () => setOpened({ data, row });
  }

  return (
    <>
      <Header
        title={description.title}
        order={sortedBy ? `sorted by ${sortedBy.title}` : description.order}
        close={close}
      >
        <input
          type="search"
          class="cl-box cl-search"
          aria-label="Search rows"
          placeholder="Search these rows"
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
        {hasPictures(context, kept) && <GallerySwitch {...choice} />}
      </Header>
      {shown.length > 0 && (hasPictures(context, data) && choice.asPictures
        ? (
          <Gallery
            {...{ context, data, columns, shown, open }}
            captions={captionsOf(context, set, columns)}
            opened={openedHere}
          />
        )
        : (
          <Memo deps={[data, sort, openedHere, contents(columns, shown)]}>
            <RowTable {...{ data, columns, shown, sort, setSort, open }} opened={openedHere} />
          </Memo>
        ))}
      {opened && (
        <div onKeyDown={(event) => onEscape(event, closeRow)}>
          <OpenRow
            context={context}
            {...opened}
            columns={opened.data === data ? columns : columnsOf(context, set, opened.data, opened.data === kept)}
            previous={step(-1)}
            next={step(1)}
            close={closeRow}
          />
        </div>
      )}
      <StorageWarning />
      <div class="cl-rows-footer">
        <More onClick={hasMore ? () => setWanted(wanted === INITIAL_ROWS ? 100 : wanted + 200) : undefined}>
          <span aria-live={search || sort ? "polite" : "off"}>
            {status(context, found, shown.length, total, search, data === kept, sort !== null)}
          </span>
        </More>
        <span class="cl-rows-downloads">
          <CorrectionCount />
          {rows.length > 0 && (
            <Download
              name={search ? `${description.title} matching ${search}` : description.title}
              kind="csv"
              text="These rows"
              note={isWhole ? "" : partNote(rows.length, found.onlyAmong === null ? found.matches : wholeSize)}
              content={() =>
                csv([
                  columns.map(({ title }) => title),
                  ...rows.map((row) => columns.map(({ value }) => value(row))),
                ])}
            />
          )}
        </span>
      </div>
    </>
  );
}

/** Says how many rows are shown and, if the list covers only some of the set, how many that is. */
function status(
  { kernel }: ViewContext,
  { matches, onlyAmong, waiting, timedOut }: Found,
  shown: number,
  total: number | null,
  search: string,
  isFromPage: boolean,
  isSorted: boolean,
): string {
  if (waiting && (search || isSorted || !shown)) return "Asking Python for the rows…";
  const ofAll = total === null ? "" : ` of the ${count(total)}`;
  if (kernel && isFromPage && onlyAmong !== null && !timedOut) {
    return `Showing ${count(shown)}${total === null ? "" : ` of ${count(total)}`}.`;
  }
  const sentences = [];
  if (matches) {
    sentences.push(`Showing ${count(shown)} of ${search ? counted(matches, "match", "matches") : count(matches)}.`);
  } else if (search) sentences.push(onlyAmong === null ? "No row matches." : "No row matches among those searched.");
  else if (onlyAmong === null) sentences.push("There are no such rows.");
  if (timedOut) sentences.push(NO_KERNEL);
  if (onlyAmong === 0) sentences.push("None of them is on this page.");
  else if (onlyAmong !== null) {
    const holder = isFromPage ? "This page holds" : "From a lazy table, Python fetches";
    sentences.push(`${holder} only ${count(onlyAmong)}${ofAll} rows, and searches and sorts only those.`);
    if (search && isFromPage && !kernel) sentences.push("A report that is written with a larger “rows” holds more.");
  }
  return sentences.join(" ");
}
