// The data that the charts of a sweep read.

import { useMemo } from "preact/hooks";
import type { Fields } from "../../model/formula.ts";
import type { Scene } from "../../model/context.ts";
import { fieldsAt } from "../../model/stops.ts";

export function useSweep({ subject, reading, alter, survey }: Scene) {
  const fixed = useMemo(() => {
    const { tally } = subject;
    const { axis, peak, budgets } = subject.slider!;
    const stops = tally.thresholds.map((threshold, i): Fields => ({
      ...alter ? alter(fieldsAt(tally, i)) : fieldsAt(tally, i),
      threshold,
      position: tally.positions[i],
    }));
    const at = (threshold: number | null) => stops.filter((stop) => stop.threshold === threshold);
    const planned = budgets.map(({ share, threshold }): Fields => ({ ...at(threshold)[0], share }));
    return { ...axis, stops, peak: at(peak), budgets: planned };
  }, [subject, alter]);
  const marker = useMemo(
    () =>
      [...reading.low ? [reading.low] : [], reading].map(({ tally, index, position }): Fields => {
        const fields = fieldsAt(tally.unfolded ?? tally, index);
        return { ...alter ? alter(fields) : fields, position };
      }),
    [reading],
  );
  return { ...fixed, marker, met: survey.met };
}
