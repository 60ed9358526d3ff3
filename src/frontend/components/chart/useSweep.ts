// Prepares the data for charts that plot something against the threshold.

import { useMemo } from "preact/hooks";
import type { ViewContext } from "../../model/context.ts";
import type { Fields } from "../../model/teaching/formula.ts";
import type { FoldedTally } from "../../model/hierarchy.ts";
import { fieldsAt } from "../../model/stops.ts";

export function useSweep({ subject, results, whatIf, scan }: ViewContext) {
  const fixed = useMemo(() => {
    const { tally } = subject;
    const { axis, peak, budgets } = subject.slider!;
    const stops = tally.thresholds.map((threshold, i): Fields => ({
      ...whatIf ? whatIf(fieldsAt(tally, i)) : fieldsAt(tally, i),
      threshold,
      position: tally.positions[i],
    }));
    const at = (threshold: number | null) => stops.filter((stop) => stop.threshold === threshold);
    const planned = budgets.map(({ share, threshold }): Fields => ({ ...at(threshold)[0], share }));
    return { ...axis, stops, peak: at(peak), budgets: planned };
  }, [subject, whatIf]);
  const marker = useMemo(
    () =>
      results.stops.map(({ tally, index, position }): Fields => {
        const fields = fieldsAt((tally as FoldedTally).unfolded ?? tally, index);
        return { ...whatIf ? whatIf(fields) : fields, position };
      }),
    [results],
  );
  return { ...fixed, marker, met: scan.met };
}
