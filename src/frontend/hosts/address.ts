// A report's address and its history. All the explorers of a report share one address: the first has
// `#threshold=0.4&cell=0,1`, the second `threshold2=0.7`, and so on.

import type { SettingValues } from "../model/settings.ts";

/** Browsers limit how often the address may change, so during a drag it changes only at a pause of this length. */
const PAUSE_MS = 80;
/** The parameter that holds the heading to scroll to, because the parameters take the place of a plain `#heading`. */
const SECTION = "section";

/** One explorer's part of the address. */
export interface AddressPart {
  read(): SettingValues;
  write(values: SettingValues): void;
  /** Calls `listener` after Back, Forward or an edit of the address. */
  onNavigation(listener: () => void): void;
  /** The whole address, with every change so far. */
  link(): string;
}

function currentParameters(): URLSearchParams {
  return new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");
}

function addressWith(parameters: URLSearchParams): string {
  const address = new URL(location.href);
  address.hash = String(parameters).replaceAll("%2C", ",");
  return address.href;
}

/** Takes charge of the document's address. The function that it returns gives the part of the nth explorer, from 0. */
export function reportAddress(): (nth: number) => AddressPart {
  let parameters = currentParameters();
  let unsaved = false;
  let timer = 0;
  /** Whether the reader's current action, such as a drag, already has its entry in the history. */
  let actionHasEntry = false;
  let lastTarget: EventTarget | null = null;

  function save() {
    clearTimeout(timer);
    if (!unsaved) return;
    unsaved = false;
    if (actionHasEntry) history.replaceState(null, "", addressWith(parameters));
    else history.pushState(null, "", addressWith(parameters));
    actionHasEntry = true;
  }

  /** Each of these events starts a new action, except that a run of key presses in one slider or search box is one action. */
  function startAction({ type, target }: Event) {
    const onSameControl = target === lastTarget && target instanceof HTMLInputElement &&
      ["range", "search"].includes(target.type);
    lastTarget = target;
    if (onSameControl && type !== "pointerdown") return;
    save();
    actionHasEntry = false;
  }

  function followLink(event: MouseEvent) {
    const link = (event.target as Element).closest<HTMLAnchorElement>('a[href^="#"]');
    const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
    if (!link || link.hash.includes("=") || opensElsewhere || !String(parameters)) return;
    event.preventDefault();
    parameters.set(SECTION, new URLSearchParams(`id=${link.hash.slice(1)}`).get("id")!);
    unsaved = true;
    save();
    showSection();
  }

  function showSection() {
    const heading = document.getElementById(parameters.get(SECTION) ?? "");
    heading?.scrollIntoView();
  }

  for (const type of ["pointerdown", "keydown", "click", "change"]) addEventListener(type, startAction, true);
  addEventListener("pointerup", save);
  addEventListener("click", followLink);
  addEventListener("popstate", () => {
    parameters = currentParameters();
    unsaved = false;
    actionHasEntry = false;
  });
  if (parameters.has(SECTION)) requestAnimationFrame(showSection); // By then the explorers have their heights.

  return (nth) => {
    const suffix = nth ? String(nth + 1) : "";
    const nameOf = (key: string) => key.replace(/\d+$/, "");
    const isOwn = (key: string) => key !== SECTION && key === nameOf(key) + suffix;
    const read = () =>
      Object.fromEntries([...parameters].filter(([key]) => isOwn(key)).map(([key, text]) => [nameOf(key), text]));
    return {
      read,
      write(values) {
        const others = [...parameters].filter(([key]) => key !== SECTION && !isOwn(key));
        const own = Object.entries(values).map(([name, text]) => [name + suffix, text]);
        parameters = new URLSearchParams([...others, ...own]);
        unsaved = true;
        clearTimeout(timer);
        if (actionHasEntry) timer = setTimeout(save, PAUSE_MS);
        else queueMicrotask(save);
      },
      onNavigation: (listener) => addEventListener("popstate", listener),
      link: () => addressWith(parameters),
    };
  };
}
