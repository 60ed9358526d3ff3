// The host for a page that has no kernel: one in a report, or in ordinary HTML output.

import type { Host, SharedState } from "../model/context.ts";
import { parseCell, parseNumber, type SettingValues } from "../model/settings.ts";
import {
  addressParameter,
  decodeThreshold,
  encodeThreshold,
  nearestCounted,
  sameThreshold,
  startingThreshold,
  thresholdFromAddress,
} from "../model/threshold.ts";
import type { Knobs, Playground, Subject } from "../schema/page.ts";
import type { AddressPart } from "./address.ts";

/** A report passes its part of the `address`, which then holds the state. */
export function documentHost(subject: Subject, address?: AddressPart): Host {
  const changes = new EventTarget();
  let state = stateFromAddress(subject, address?.read() ?? {});

  address?.onNavigation(() => {
    state = stateFromAddress(subject, address.read());
    changes.dispatchEvent(new Event("change"));
  });
  return {
    get: () => ({ ...state, extra: null }),
    set(change) {
      const before = addressValues(subject, state);
      state = { ...state, ...change };
      const after = addressValues(subject, state);
      if (JSON.stringify(after) !== JSON.stringify(before)) address?.write(after);
      changes.dispatchEvent(new Event("change"));
    },
    subscribe(listener) {
      changes.addEventListener("change", listener);
      return () => changes.removeEventListener("change", listener);
    },
    link: address?.link,
  };
}

/** Whatever is missing from the address, or does not suit this evaluation, stays as the author left it. */
function stateFromAddress(subject: Subject, values: SettingValues): SharedState {
  const { playground } = subject;
  const asked = thresholdFromAddress(subject, (name) => values[name] ?? null);
  // A playground counts any threshold by itself.
  const isCounted = playground || sameThreshold(asked, startingThreshold(subject));
  const stateNames = [
    "threshold",
    "labels",
    "thresholds",
    "cell",
    "part",
    ...playground ? ["separation", "prevalence"] : [],
  ];
  return {
    threshold: encodeThreshold(isCounted ? asked : nearestCounted(subject, asked)),
    selection: "cell" in values ? parseCell(values.cell, subject) : subject.selection ?? null,
    place: values.part ?? null,
    parameters: playground && playgroundParameters(playground, values),
    settings: Object.fromEntries(Object.entries(values).filter(([name]) => !stateNames.includes(name))),
  };
}

function playgroundParameters(start: Playground, values: SettingValues): Knobs {
  const separation = parseNumber(values.separation) ?? NaN;
  const prevalence = parseNumber(values.prevalence) ?? NaN;
  const positives = Math.round(prevalence * start.rows);
  return {
    separation: separation >= 0 && separation <= 8 ? separation : start.separation,
    prevalence: positives > 0 && positives < start.rows ? prevalence : start.prevalence,
  };
}

/** Only what differs from the author's view goes into the address. */
function addressValues(subject: Subject, state: SharedState): SettingValues {
  const values: SettingValues = {};
  const threshold = decodeThreshold(state.threshold);
  if (!sameThreshold(threshold, startingThreshold(subject))) {
    const { name, text } = addressParameter(threshold);
    values[name] = text;
  }
  if (String(state.selection) !== String(subject.selection ?? null)) values.cell = String(state.selection ?? "none");
  if (state.place) values.part = state.place;
  for (const name of ["separation", "prevalence"] as const) {
    const value = state.parameters?.[name];
    if (value !== undefined && value !== subject.playground?.[name]) values[name] = String(value);
  }
  return { ...values, ...state.settings };
}
