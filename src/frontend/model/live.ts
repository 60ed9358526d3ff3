// Builds the scene of one subject at one stop, and keeps the state that only the page has.

import { useMemo, useState } from "preact/hooks";
import type { Page, Subject } from "../page.ts";
import { survey } from "./goal.ts";
import { read } from "./reading.ts";
import type { Local, Scene } from "./scene.ts";
import type { Stop } from "./stops.ts";
import { repriced } from "./whatif.ts";

type Outside = Pick<Scene, "selection" | "kernel" | "move" | "select">;

export function useScene(page: Page, subject: Subject, stop: Stop, outside: Outside): Scene {
  const [local, setLocal] = useState<Local>({ tab: null, focus: null, prices: {} });
  const alter = useMemo(() => repriced(local.prices), [local.prices]);
  return {
    ...local,
    ...outside,
    page,
    subject,
    alter,
    reading: useMemo(() => read(page, subject, stop, { alter }), [subject, stop, alter]),
    survey: useMemo(() => survey(page, subject, alter), [subject, alter]),
    change: (update) => setLocal((before) => ({ ...before, ...update })),
  };
}
