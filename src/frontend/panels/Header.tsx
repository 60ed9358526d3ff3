// The page's title, its verdict, its warnings and, in a report, the author's summary.

import { CopyLink } from "../components/CopyLink.tsx";
import { Memo } from "../components/Memo.tsx";
import { Verdict } from "../components/Verdict.tsx";
import { Wrappable } from "../components/words.tsx";
import type { ViewProps } from "../model/context.ts";
import { percent } from "../model/formatting.ts";
import { sameThreshold, startingThreshold } from "../model/threshold.ts";
import type { Summary as SummaryData } from "../schema/page.ts";

export function Header({ context, link }: ViewProps & { link?(): string }) {
  const { title, facts, doubts: warnings, projected, classes, ...subject } = (context.whole ?? context).subject;
  // A part's facts and verdict stand in its own label.
  const [summary, goal] = context.part ? [null, null] : [subject.summary, subject.goal];
  const scope = context.part ? "All rows: " : "";
  return (
    <>
      <div class="cl-header">
        {title && <div class="cl-title" role="heading" aria-level={2}>{title}</div>}
        <div class="cl-facts">{scope + facts.join(" · ")}</div>
        {link && <CopyLink link={link} />}
        {goal && !summary && <Verdict context={context} />}
      </div>
      {warnings.map((warning) => <div key={warning} class="cl-warning">{scope + warning}</div>)}
      {projected && (
        <div class="cl-warning">
          <b>A projection.</b> Counts are scaled so that {percent(projected)} of {context.part && "all "}rows are{" "}
          {classes[0]}.
        </div>
      )}
      {summary && (
        <Memo deps={[summary]}>
          <Summary {...summary} />
        </Memo>
      )}
      {subject.summary && (context.subject.slider || (context.subject.prices && context.subject.constants)) && (
        <div class="cl-header cl-whatif">
          <WhatIfNotice context={context} />
          {goal && <Verdict context={context} />}
        </div>
      )}
    </>
  );
}

function Summary({ verdict, lines, table, emphasis = "" }: SummaryData) {
  return (
    <div class="cl-summary" data-view="summary">
      {verdict && (
        <div>
          <b class={verdict.met ? "cl-good" : "cl-alarm"}>{verdict.met ? "✓" : "✕"} {verdict.title}</b> {verdict.text}
        </div>
      )}
      {lines.map((line, i) => (
        <div key={line}>
          {i === 0 && emphasis && <b>{emphasis}</b>}
          <Wrappable>{i === 0 ? line.slice(emphasis.length) : line}</Wrappable>
        </div>
      ))}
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

/** Says so when the threshold or the costs differ from the author's, and offers to restore them. */
function WhatIfNotice({ context: { subject, results, whatIf, go, change } }: ViewProps) {
  const start = startingThreshold(subject);
  const moved = !sameThreshold(results.threshold, start);
  const name = subject.slider?.name.toLowerCase();
  if (!moved && !whatIf) {
    return <div class="cl-facts">{name && `Drag the slider to try another ${name}.`}</div>;
  }
  const what = [moved && name, whatIf && "costs"].filter(Boolean).join(" and ");
  function restore() {
    if (moved) go(start);
    change({ prices: {} });
  }

  return (
    <div data-view="what_if">
      <b class="cl-caution">What-if:</b> not the author’s {what}.{" "}
      <button type="button" class="cl-link" onClick={restore}>Restore the author’s settings</button>
    </div>
  );
}
