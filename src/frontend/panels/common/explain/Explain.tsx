// Shows each metric's formula with the current counts filled in, and how averages over classes are computed.

import { useLayoutEffect, useState } from "preact/hooks";
import { Panel, Toggle } from "../../../components/Panel.tsx";
import { Slider } from "../../../components/Slider.tsx";
import { More } from "../../../components/Table.tsx";
import { WEIGHTS } from "../../../model/classes.ts";
import type { ViewContext, ViewProps } from "../../../model/context.ts";
import { count, counted, percent, rowNoun, valueText } from "../../../model/formatting.ts";
import { type Fields, formula, sum } from "../../../model/teaching/formula.ts";
import { formulaFields, formulaText } from "../../../model/teaching/formulaText.ts";
import { definition } from "../../../model/results.ts";
import { choiceSetting } from "../../../model/settings.ts";
import { stopText } from "../../../model/stops.ts";
import { describeThreshold, traitsOf } from "../../../model/threshold.ts";
import type { Definition } from "../../../schema/page.ts";
import { PlaygroundSliders } from "../../binary/playground.tsx";
import { LabelSlider } from "../../multilabel/LabelSlider.tsx";
import { headlineMetrics } from "../metrics.tsx";
import { Dots } from "./Dots.tsx";

const AVERAGED = ["precision", "recall", "f1"];
const MAX_TERMS = 6;

const fieldName = (field: string) =>
  /^(tp|fp|fn|tn)$/.test(field) ? field.toUpperCase() : field.replace("open_", "unanswered_").replaceAll("_", " ");

export function Explain({ context }: ViewProps) {
  const { page, subject, results, explained: code, change, highlighted } = context;
  const [all, setAll] = useState(false);
  useLayoutEffect(() => () => change({ highlighted: null }), []);
  const name = subject.classes[code];
  const headline = headlineMetrics(context);
  const withFormulas = Object.values(results.metrics).filter((metric) =>
    metric.formula && !metric.over && !metric.unavailable
  );
  const shown = all ? withFormulas : withFormulas.filter((metric) => headline.includes(metric.name));
  const line = (metric: Definition, fields: Fields) => (
    <Formula key={metric.name} context={context} metric={metric} fields={fields} />
  );
  return (
    <div class="cl-pair cl-wide-first cl-explain" data-view="explain">
      <Panel
        view="formulas"
        title="How each metric is computed"
        hint="point at one to highlight the rows that it counts"
      >
        {!subject.binary && (
          <>
            <label>
              <select
                class="cl-button"
                aria-label="Class to explain"
                value={code}
                onChange={(event) => change({ explained: +event.currentTarget.value })}
              >
                {subject.classes.map((one, i) => <option key={i} value={i}>{one}</option>)}
              </select>{" "}
              against the rest:
            </label>
            {AVERAGED.map((metric) => line(definition(page, metric), results.classes[code]))}
            <Averages context={context} />
          </>
        )}
        {shown.map((metric) => line(metric, results.fields))}
        {shown.length < withFormulas.length && (
          <More onClick={() => setAll(true)}>{counted(withFormulas.length - shown.length, "more formula")}.</More>
        )}
      </Panel>
      <Panel view="picture" title="Which rows are flagged">
        {subject.slider && subject.tally.labels && <LabelSlider context={context} code={code} name="Cut-off" />}
        {subject.slider && !subject.tally.labels && !traitsOf(results.threshold).sendsToReview && (
          <div class="cl-toolbar cl-field">
            Threshold <Slider context={context} stop={results.stops[0]} label="Cut-off" />{" "}
            <b class="cl-value">{describeThreshold(results.threshold, (value) => stopText(subject, value))}</b>
          </div>
        )}
        {subject.playground && <PlaygroundSliders context={context} besideDots />}
        <Dots
          noun={rowNoun(subject)}
          cells={subject.binary ? results.fields : results.classes[code]}
          names={subject.binary ? subject.classes : [name, `not ${name}`]}
          highlighted={highlighted}
        />
        <div class="cl-key cl-note" style={{ visibility: highlighted ? undefined : "hidden" }}>
          <span data-lit="above">in the numerator</span>
          <span data-lit="below">only in the denominator</span>
        </div>
      </Panel>
    </div>
  );
}

function Formula(
  { context: { change }, metric, fields }: { context: ViewContext; metric: Definition; fields: Fields },
) {
  const expression = metric.formula!;
  const highlight = () => change({ highlighted: formulaFields(expression) });
  const clear = () => change({ highlighted: null });
  return (
    <div
      class="cl-formula"
      data-formula={metric.name}
      tabIndex={0}
      onPointerEnter={highlight}
      onFocus={highlight}
      onPointerLeave={clear}
      onBlur={clear}
    >
      <b>{metric.title}</b>
      <span class="cl-aside">= {formulaText(expression, fieldName)}</span>
      <span>
        = {formulaText(expression, (field) => count(fields[field]))} ={" "}
        <b>{valueText(metric, formula(expression)(fields))}</b>
      </span>
    </div>
  );
}

function Averages({ context: { page, settings, results: { classes, metrics } } }: ViewProps) {
  const [name, setName] = choiceSetting(settings, "average", AVERAGED);
  const metric = definition(page, name);
  const value = (cells: Fields) => percent(formula(metric.formula!)(cells) || 0);
  const terms = (weight: (cells: Fields) => number, text: (cells: Fields) => string) => {
    const used = classes.filter(weight);
    const listed = [...used.slice(0, MAX_TERMS).map(text), ...used.length > MAX_TERMS ? ["…"] : []];
    return `(${listed.join(" + ")}) / ${count(sum(used, weight))}`;
  };
  const workings = {
    macro: terms(WEIGHTS.macro, value),
    weighted: terms(WEIGHTS.weighted, (cells) => `${count(WEIGHTS.weighted(cells))} × ${value(cells)}`),
    micro: formulaText(metric.formula!, (field) => count(sum(classes, (cells) => cells[field]))),
  };
  return (
    <>
      <div class="cl-toolbar cl-field">
        Three ways to average
        <span class="cl-choice">
          {AVERAGED.map((one) => (
            <Toggle key={one} on={one === name} set={() => setName(one)}>{definition(page, one).word}</Toggle>
          ))}
        </span>
      </div>
      {Object.entries(workings).map(([over, text]) => (
        <div key={over} class="cl-formula" data-formula={`${name}_${over}`}>
          <b>{metrics[`${name}_${over}`].title}</b>
          <span class="cl-aside">{metrics[`${name}_${over}`].sentence}</span>
          <span>
            = {text} = <b>{valueText(metrics[`${name}_${over}`], metrics[`${name}_${over}`].value)}</b>
          </span>
        </div>
      ))}
    </>
  );
}
