// Prepares the data for charts that plot something against the threshold.

import { useMemo } from "preact/hooks";
import type { ViewContext } from "../../model/context.ts";
import type { Fields } from "../../model/teaching/formula.ts";
import type { FoldedTally } from "../../model/hierarchy.ts";
import { fieldsAt } from "../../model/stops.ts";
import { visibleStops } from "../../model/slider/visibleStops.ts";

export function useSweep({ subject, results, whatIf, scan }: ViewContext) {
  const fixed = useMemo(() => {
    const { tally } = subject;
    const { axis, peak, budgets, coarse = false } = subject.slider!;
    const stopAt = (i: number): Fields => ({
      ...whatIf ? whatIf(fieldsAt(tally, i)) : fieldsAt(tally, i),
      threshold: tally.thresholds[i],
      position: tally.positions[i],
    });
    const at = (threshold: number | null) => [tally.thresholds.indexOf(threshold!)].filter((i) => i >= 0).map(stopAt);
    const planned = budgets.map(({ share, threshold }): Fields => ({ ...at(threshold)[0], share }));
    let all: Fields[] | undefined;
    return {
      ...axis,
      coarse,
      stops: visibleStops(tally, subject.slider!).map(stopAt),
      /** For a drag, which can end at any stop, and for a chart whose line does not follow from the counts alone. */
      allStops: () => all ??= tally.thresholds.map((_, i) => stopAt(i)),
      peak: at(peak),
      budgets: planned,
    };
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
