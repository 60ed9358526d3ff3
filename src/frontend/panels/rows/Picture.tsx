// A row's picture, or a placeholder that says why there is none. A report holds its pictures, and a widget fetches them.

import { useLayoutEffect, useRef } from "preact/hooks";
import { useKernelAnswer } from "../../components/activity.ts";
import type { ViewContext } from "../../model/context.ts";
import type { Listed, Page, Pictures } from "../../schema/page.ts";

/** The kernel reads this many images for one request, so that a long gallery fills in from the top. */
const BATCH = 20;
/** A request that is unanswered after this long may have been lost, so its pictures can be asked for again. */
const REQUEST_LIFE_MS = 4000;

type Requests = Map<number, { sent: number; answered: Promise<void> }>;

interface Store extends Pictures {
  requests: Requests;
  /** An image's element is kept, so the browser does not decode it again when the slider brings its row back. */
  elements: Map<string, HTMLImageElement>;
}

const stores = new WeakMap<Page, Store>();

function storeOf(page: Page): Store {
  if (!stores.has(page)) {
    stores.set(page, { thumbnails: {}, problems: {}, ...page.pictures, requests: new Map(), elements: new Map() });
  }
  return stores.get(page)!;
}

/** A page that was exported from a saved widget has keys, but neither pictures nor a kernel. */
export function hasPictures({ page, kernel }: ViewContext, data: Listed): boolean {
  return Boolean(data.pictures && (page.pictures || kernel));
}

/** Asks for the pictures that are not on their way, and resolves as soon as any of `keys` has come. */
export function requestPictures(
  requests: Requests,
  keys: number[],
  ask: (keys: number[]) => Promise<void>,
  now = Date.now(),
): Promise<void> {
  const unrequested = keys.filter((key) => now - (requests.get(key)?.sent ?? -Infinity) > REQUEST_LIFE_MS);
  if (unrequested.length) {
    const request = { sent: now, answered: ask(unrequested) };
    unrequested.forEach((key) => requests.set(key, request));
  }
  return Promise.race(keys.map((key) => requests.get(key)!.answered));
}

/** Fetches the pictures that a widget lacks, and returns what a placeholder should say until they come. */
export function usePictures({ page, kernel }: ViewContext, keys: number[]): string {
  const { thumbnails, problems, requests } = storeOf(page);
  const missing = keys.filter((key) => !(key in thumbnails || key in problems)).slice(0, BATCH);

  async function fetchMissing() {
    await requestPictures(requests, missing, async (unrequested) => {
      const answer = await kernel!.pictures(unrequested);
      Object.assign(thumbnails, answer.thumbnails);
      Object.assign(problems, answer.problems);
    });
    return true;
  }

  const { timedOut } = useKernelAnswer(kernel && missing.length ? missing.join() : null, fetchMissing);
  if (!kernel) return "not in this report";
  return timedOut ? "waiting for Python" : "loading";
}

interface Props {
  page: Page;
  pictureKey: number;
  /** The row's name, such as "row 905". */
  name: string;
  /** What the placeholder says if the page has neither the picture nor a problem with it. */
  absence: string;
  large?: boolean;
}

export function Picture({ page, pictureKey, name, absence, large }: Props) {
  const { thumbnails, problems, elements } = storeOf(page);
  const url = thumbnails[pictureKey];
  const frame = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    if (!url) return;
    const id = `${pictureKey} ${large}`;
    const earlier = elements.get(id);
    const image = earlier && !earlier.parentNode ? earlier : Object.assign(new Image(), { src: url });
    image.alt = `Picture of ${name}`;
    // Python sends only small images as PNG.
    image.classList.toggle("cl-crisp", url.startsWith("data:image/png"));
    elements.set(id, image);
    frame.current!.append(image);
    return () => image.remove();
  }, [pictureKey, url, name]);
  if (url) return <span key="picture" ref={frame} class="cl-picture" />;
  const reason = problems[pictureKey] ?? absence;
  return (
    <span key="placeholder" class="cl-picture cl-no-picture" role="img" aria-label={`No picture of ${name}: ${reason}`}>
      {reason}
    </span>
  );
}

export function rowName({ index, indexName }: Listed, row: number, { asTitle = false } = {}): string {
  if (index[row] === "") return asTitle ? "Row" : "a row";
  return `${indexName || (asTitle ? "Row" : "row")} ${index[row]}`;
}

/** The larger view, in the open row. */
export function LargePicture({ context, data, row }: { context: ViewContext; data: Listed; row: number }) {
  const keys = hasPictures(context, data) ? [data.pictures![row]] : [];
  const absence = usePictures(context, keys);
  if (!keys.length) return null;
  return <Picture page={context.page} pictureKey={keys[0]} name={rowName(data, row)} absence={absence} large />;
}

/** How many of these pictures a report had no room for. */
export function countLeftOut({ page: { pictures } }: ViewContext, keys: number[]): number {
  return pictures ? keys.filter((key) => !(key in pictures.thumbnails || key in pictures.problems)).length : 0;
}
