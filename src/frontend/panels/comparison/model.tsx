// One model of a comparison, with a slider of its own.

import { useState } from "preact/hooks";
import type { ViewProps } from "../../model/context.ts";
import { nearestCounted, startingThreshold } from "../../model/threshold.ts";
import type { Page, Subject } from "../../schema/page.ts";
import { Frame, Nested } from "../common/Nested.tsx";

export function OneModel({ context: { page, subject, focus } }: ViewProps) {
  if (focus === null) return null;
  return (
    <Frame
      key={focus}
      view="model"
      title={subject.comparison!.models[focus].name}
      hint="moving this slider does not change the table above"
    >
      <Model page={page} subject={subject.nested![focus].subject} />
    </Frame>
  );
}

function Model({ page, subject }: { page: Page; subject: Subject }) {
  const [threshold, setThreshold] = useState(startingThreshold(subject));
  return (
    <Nested
      page={page}
      subject={subject}
      threshold={threshold}
      go={(to) => setThreshold(nearestCounted(subject, to))}
    />
  );
}
