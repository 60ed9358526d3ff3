// One model of a comparison, with a slider of its own.

import type { ViewProps } from "../../model/context.ts";
import { nestedSettings } from "../../model/settings.ts";
import { addressParameter, nearestCounted, type Threshold, thresholdFromAddress } from "../../model/threshold.ts";
import { Frame, Nested } from "../common/Nested.tsx";

export function OneModel({ context }: ViewProps) {
  const { page, subject, focus } = context;
  if (focus === null) return null;
  const model = subject.nested![focus].subject;
  const settings = nestedSettings(context.settings, "model");

  function go(to: Threshold) {
    const { name, text } = addressParameter(nearestCounted(model, to));
    settings.set({ threshold: null, labels: null, [name]: text });
  }

  return (
    <Frame
      key={focus}
      view="model"
      title={subject.comparison!.models[focus].name}
      hint="moving this slider does not change the table above"
    >
      <Nested
        page={page}
        subject={model}
        settings={settings}
        threshold={thresholdFromAddress(model, settings.get)}
        go={go}
      />
    </Frame>
  );
}
