// The page's title, its verdict, its warnings and, in a report, the author's summary.

import { findings, readParts, unjudged, verdict } from "../model/goal.ts";
import type { ViewProps } from "../model/context.ts";
import { counted, limitText, percent, statedPercent } from "../model/formatting.ts";
import { cutOf, same } from "../model/stops.ts";
import type { Summary as Opening } from "../schema/page.ts";
import { Still } from "../components/Memo.tsx";

export function Header({ scene }: ViewProps) {
  const { title, facts, doubts, summary, goal, projected, classes } = scene.subject;
  return (
    <>
      <div class="cl-header">
        <div>
          {title && <div class="cl-title" role="heading" aria-level={2}>{title}</div>}
          <div class="cl-facts">{facts.join(" · ")}</div>
        </div>
        {goal && !summary && <Verdict scene={scene} />}
      </div>
      {doubts.map((doubt) => <div key={doubt} class="cl-warning">{doubt}</div>)}
      {projected && (
        <div class="cl-warning">
          <b>A projection.</b> Counts are scaled to where {percent(projected)} of rows are {classes[0]}.
        </div>
      )}
      {summary && (
        <Still until={[summary]}>
          <Summary {...summary} />
        </Still>
      )}
      {summary && (scene.subject.slider || (scene.subject.prices && scene.subject.constants)) && (
        <div class="cl-header cl-whatif">
          <WhatIf scene={scene} />
          {goal && <Verdict scene={scene} />}
        </div>
      )}
    </>
  );
}

function Summary({ verdict, lines, table }: Opening) {
  return (
    <div class="cl-summary" data-view="summary">
      {verdict && (
        <div>
          <b class={verdict.met ? "cl-good" : "cl-alarm"}>{verdict.met ? "✓" : "✕"} {verdict.title}</b> {verdict.text}
        </div>
      )}
      {lines.map((line) => <div key={line}>{line}</div>)}
      {table && (
        <table class="cl-table">
          <thead>
            <tr>{table[0].map((text, i) => <th key={i} scope="col" class={i ? "cl-number" : ""}>{text}</th>)}</tr>
          </thead>
          <tbody>
            {table.slice(1).map((row) => (
              <tr key={row[0]}>{row.map((text, i) => <td key={i} class={i ? "cl-number" : ""}>{text}</td>)}</tr>
            ))}
          </tbody>
        </table>
      )}
    </div>
  );
}

/** Says when the views have left the author's threshold or costs, and offers the way back. */
function WhatIf({ scene: { subject, reading, alter, go, change } }: ViewProps) {
  const moved = !same(cutOf(reading), subject.threshold);
  const name = subject.slider?.name.toLowerCase();
  if (!moved && !alter) {
    return <div class="cl-facts">{name && `Drag the slider to try another ${name}.`}</div>;
  }
  const what = [moved && name, alter && "costs"].filter(Boolean).join(" and ");
  const back = () => [moved && go(subject.threshold), change({ prices: {} })];
  return (
    <div data-view="what_if">
      <b class="cl-caution">What-if:</b> not the author’s {what}.{" "}
      <button type="button" class="cl-link" onClick={back}>Back to the author’s</button>
    </div>
  );
}

export function Verdict({ scene: { page, subject, reading, alter } }: ViewProps) {
  const goal = subject.goal!;
  const [found, met] = [findings(goal, reading), verdict(goal, reading)];
  const names = goal.requirements.map((one) => one.metric);
  const groups = met ? readParts(page, subject, reading, "groups", { names, alter }) : [];
  const failing = groups.filter((group) => verdict(goal, group.reading) === false);
  const missing = failing.filter((group) => !unjudged(goal, group.reading));
  const named = (some: typeof groups) =>
    some.length > 6 ? counted(some.length, "group") : some.map((group) => group.name).join(", ");
  const limits = found.filter((one) => one.met === met)
    .map((one) => `${one.reached.word} ${one.rule === "at_least" ? "≥" : "≤"} ${limitText(one.reached, one.value)}`)
    .join(", ");
  const sure = goal.confidence ? ` with ${statedPercent(goal.confidence)} confidence` : "";
  const text = met === null
    ? `? This page cannot check ${limits}${sure} here`
    : !met
    ? `✕ Misses the goal: ${limits}${sure}`
    : missing.length
    ? `✓ Meets the goal, but not in ${named(missing)}`
    : failing.length
    ? `✓ Meets the goal; ${named(failing)} cannot be judged`
    : `✓ Meets the goal: ${limits}${sure}`;
  const tone = met === false ? "cl-alarm" : !met || failing.length ? "cl-caution" : "cl-good";
  return (
    <div class={`cl-verdict ${tone}`} data-view="verdict" data-met={String(met)} title={text} role="status">{text}</div>
  );
}
