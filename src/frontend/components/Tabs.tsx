// Tabs that can be used from the keyboard. When the page is printed, every tab is shown.

import { type ComponentChildren, createContext } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Memo } from "./Memo.tsx";

interface Props {
  tabs: { name: string; title: string; content: ComponentChildren }[];
  active: string;
  choose(name: string): void;
}

/** Whether the tabs are being drawn for a printout, which has no controls. */
export const Printing = createContext(false);

export function Tabs({ tabs, active, choose }: Props) {
  const printing = usePrinting();

  function onKeyDown(event: KeyboardEvent, from: number) {
    const to = { ArrowLeft: from - 1, ArrowRight: from + 1, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    const index = (to + tabs.length) % tabs.length;
    choose(tabs[index].name);
    ((event.target as HTMLElement).parentElement!.children[index] as HTMLElement).focus();
  }

  return (
    <div class="cl-tabs">
      <Memo deps={[active, tabs.map(({ title }) => title).join()]}>
        <div role="tablist">
          {tabs.map(({ name, title }, i) => (
            <button
              key={name}
              type="button"
              role="tab"
              aria-selected={name === active}
              tabIndex={name === active ? 0 : -1}
              onClick={() => choose(name)}
              onKeyDown={(event) => onKeyDown(event, i)}
            >
              {title}
            </button>
          ))}
        </div>
      </Memo>
      {tabs.filter(({ name }) => printing || name === active).map(({ name, title, content }) => (
        <div key={name} role="tabpanel" aria-label={title}>
          <Printing.Provider value={printing}>{content}</Printing.Provider>
        </div>
      ))}
    </div>
  );
}

function usePrinting(): boolean {
  const [printing, setPrinting] = useState(false);
  useEffect(() => {
    const stop = new AbortController();
    addEventListener("beforeprint", () => setPrinting(true), stop);
    addEventListener("afterprint", () => setPrinting(false), stop);
    return () => stop.abort();
  }, []);
  return printing;
}
