// The playground's controls: how well the model separates the classes, and how rare the positives are.

import { Panel, Toggle } from "../../components/Panel.tsx";
import type { ViewProps } from "../../model/context.ts";
import { fixed, percent } from "../../model/formatting.ts";
import { computeResults } from "../../model/results.ts";
import { atPrevalence } from "../../model/teaching/whatIf.ts";

const PRESETS = {
  "A rare disease": { separation: 3, prevalence: 0.01 },
  "A spam filter": { separation: 4, prevalence: 0.4 },
  "A coin toss": { separation: 0, prevalence: 0.5 },
  "A perfect model": { separation: 8, prevalence: 0.3 },
};
const PREVALENCES = [0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];

export function Playground({ context }: ViewProps) {
  const { page, subject, results, setParameters } = context;
  const { separation, prevalence } = subject.playground!;
  const other = prevalence < 0.15 ? 0.5 : 0.01;
  const projected = computeResults(page, subject, results, { whatIf: atPrevalence(other, null), names: ["precision"] });
  const [precision, projectedPrecision] = [results, projected].map(({ metrics }) => metrics.precision.value);
  return (
    <Panel view="playground">
      <div class="cl-summary cl-playground">
        <div class="cl-toolbar">
          Try
          {Object.entries(PRESETS).map(([title, parameters]) => (
            <Toggle
              key={title}
              on={parameters.separation === separation && parameters.prevalence === prevalence}
              set={() => setParameters!(parameters)}
            >
              {title}
            </Toggle>
          ))}
        </div>
        <div class="cl-pair">
          <PlaygroundSliders context={context} />
        </div>
        <div class="cl-note">
          Prevalence changes precision, but not the ROC curve. {Number.isNaN(precision)
            ? "At this threshold no row is flagged."
            : !results.fields.fp || !results.fields.tp
            ? "To see that, choose a threshold that flags both positives and negatives."
            : `Precision is ${percent(precision)} now, and would be ${percent(projectedPrecision)} with ${
              percent(other, 0)
            } positives.`}
        </div>
      </div>
    </Panel>
  );
}

/** The Explain tab repeats the sliders beside its dots, under other accessible names, so that both fit one screen. */
export function PlaygroundSliders({ context, besideDots }: ViewProps & { besideDots?: boolean }) {
  const { subject, setParameters } = context;
  const { separation, prevalence } = subject.playground!;
  const caption = (name: string, meaning: string) =>
    besideDots ? name : (
      <span>
        <b>{name}</b>
        <small>{meaning}</small>
      </span>
    );
  return (
    <>
      <div class="cl-toolbar cl-field">
        {caption("Separation", "how far apart the classes’ scores are")}
        <input
          type="range"
          aria-label={besideDots ? "Distance between the classes" : "Separation"}
          min={0}
          max={8}
          step={0.1}
          value={separation}
          onInput={(event) => setParameters!({ prevalence, separation: event.currentTarget.valueAsNumber })}
        />
        <b class="cl-value" data-knob={besideDots ? undefined : "separation"} data-value={separation}>
          {fixed(separation, 1)}
        </b>
      </div>
      <div class="cl-toolbar cl-field">
        {caption("Prevalence", "how many rows are positive")}
        <input
          type="range"
          aria-label={besideDots ? "Share of positives" : "Prevalence"}
          aria-valuetext={percent(prevalence)}
          min={0}
          max={PREVALENCES.length - 1}
          value={PREVALENCES.filter((one) => one < prevalence).length}
          onInput={(event) =>
            setParameters!({ separation, prevalence: PREVALENCES[event.currentTarget.valueAsNumber] })}
        />
        <b class="cl-value" data-knob={besideDots ? undefined : "prevalence"} data-value={prevalence}>
          {+(prevalence * 100).toPrecision(3)}%
        </b>
      </div>
    </>
  );
}
