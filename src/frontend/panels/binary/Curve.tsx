// Draws any curve that the page describes, such as ROC. A drag moves to the stop whose point is nearest the pointer.

import { Fragment } from "preact";
import { Chart } from "../../components/chart/Chart.tsx";
import { type Place, positionIn } from "../../components/chart/Markers.tsx";
import { useSweep } from "../../components/chart/useSweep.ts";
import { Panel, Value } from "../../components/Panel.tsx";
import type { ViewProps } from "../../model/context.ts";
import { upperValue } from "../../model/threshold.ts";

export function Curve({ context, name }: ViewProps & { name: string }) {
  const { page, results, move } = context;
  const [{ title, label, figures }, spec] = [page.curves[name], page.specs[name]];
  const feed = useSweep(context);
  const point = spec.layer?.find(({ data, mark }) => data?.name === "marker" && mark.type === "point");

  function drag(across: number, up: number, place: Place) {
    let best = { distance: Infinity, threshold: upperValue(results.threshold)! };
    for (const stop of feed.allStops()) {
      const { x, y } = positionIn(point!, stop, place);
      const distance = Math.hypot(x - place("x", across), y - place("y", up));
      const shorter = distance === best.distance && String(stop.threshold).length <= String(best.threshold).length;
      if (distance < best.distance || shorter) best = { distance, threshold: stop.threshold };
    }
    move(best.threshold);
  }

  const shown = Object.entries(figures).filter(([, metric]) => metric in results.metrics);
  const hint = shown.length > 0 && shown.map(([short, metric], i) => (
    <Fragment key={short}>
      {i > 0 && " · "}
      {short} <Value metric={results.metrics[metric]} />
    </Fragment>
  ));
  return (
    <Panel view={name} title={title} hint={hint}>
      <Chart spec={spec} label={label} feed={feed} height={180} onDrag={point && drag} />
    </Panel>
  );
}
