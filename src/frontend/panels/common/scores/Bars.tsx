// One half of the score histogram. The bars are a fixed clip path over a gradient that changes colour at each
// threshold.

import { useMemo } from "preact/hooks";
import { cssShare, type Place } from "../../../components/chart/Markers.tsx";
import type { Bin } from "../../../schema/page.ts";

interface Props {
  /** The bins, from left to right. */
  bins: Bin[];
  height(bin: Bin): number;
  /** Each threshold's place on the axis, and how many rows of this half lie above it. */
  cuts: { position: number; above: number }[];
  /** One colour for each range into which the thresholds divide the axis. */
  colours: string[];
  place: Place;
}

export function Bars({ bins, height, cuts, colours, place }: Props) {
  const at = (axis: "x" | "y", value: number) => cssShare(place(axis, value));
  const clipPath = useMemo(() => {
    const corners = bins.flatMap((bin) => {
      const { left, right } = bin;
      return [[left, 0], [left, height(bin)], [right, height(bin)], [right, 0]];
    });
    return `polygon(${corners.map(([x, y]) => `${at("x", x)} ${at("y", y)}`)})`;
  }, [bins, height]);
  if (!bins.length) return null;

  // A bar whose rows all lie on one side of a threshold is drawn entirely in that side's colour.
  const boundaries = cuts.map(({ position, above }) => {
    const bin = bins.find(({ beyond }) => beyond < above);
    if (!bin) return "100%";
    return at("x", bin.from <= above ? bin.left : Math.min(Math.max(position, bin.left), bin.right));
  });
  const colourStops = colours.map((colour, i) => `${colour} 0 ${boundaries[i] ?? "100%"}`);
  return (
    <div class="cl-bars" style={{ clipPath }}>
      <div style={{ backgroundImage: `linear-gradient(to right, ${colourStops})` }} />
    </div>
  );
}
