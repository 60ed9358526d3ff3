// The table of a comparison, with one row for each model.

import { Panel } from "../../components/Panel.tsx";
import { type Column, Table } from "../../components/Table.tsx";
import type { ViewProps } from "../../model/context.ts";
import { amount, valueText } from "../../model/formatting.ts";
import { definition, limitsOn } from "../../model/results.ts";
import { stopText } from "../../model/stops.ts";
import { decodeThreshold, describeThreshold, thresholdTableValue } from "../../model/threshold.ts";
import type { Model } from "../../schema/page.ts";

const THRESHOLD_NOTES = { stated: "given", best: "its best", "nearest miss": "nearest miss", shared: "", none: "" };

function GoalCell({ model: { meets_goal: isMet, status } }: { model: Model }) {
  const tone = !isMet ? "cl-alarm" : status?.caution ? "cl-caution" : "cl-good";
  return (
    <>
      <b class={tone}>{isMet ? "✓\u00a0met" : "✕\u00a0missed"}</b>
      {status?.note && <small class="cl-cell-note">{` ${status.note}`}</small>}
    </>
  );
}

/** The model's primary metric minus that of the best model, with its interval. */
function AgainstCell({ model: { against } }: { model: Model }) {
  if (!against) return null;
  return (
    <>
      {against.text}
      {against.interval && <small class="cl-cell-note">{` ${against.interval}`}</small>}
      <small class="cl-cell-note">{` ${against.verdict}`}</small>
    </>
  );
}

export function Models({ context }: ViewProps) {
  const { page, subject, focus, change } = context;
  const { models, metrics, primary, baseline, limited, secondary, leader } = subject.comparison!;
  const eligible = models.filter((model) => model.meets_goal);

  /** A column whose best value is bold. Only models that meet the goal compete. */
  function rankedColumn(
    title: string,
    value: (model: Model) => number | null,
    better: string,
    text: (value: number | null) => string,
  ): Column<Model> {
    const values = eligible.map(value).filter((one) => one !== null);
    const best = (better === "higher" ? Math.max : Math.min)(...values);
    const show = (model: Model) => (
      <span
        class={!model.meets_goal ? "cl-aside" : value(model) === best ? "cl-best" : undefined}
        data-value={value(model) ?? "null"}
      >
        {text(value(model))}
      </span>
    );
    return { title, value, show, numeric: true };
  }

  const subjectOf = (model: Model) => subject.nested!.find(({ code }) => code === models.indexOf(model))!.subject;
  const thresholdOf = (model: Model) => thresholdTableValue(decodeThreshold(model.threshold));
  const textColumn = (title: string, value: (model: Model) => string): Column<Model> => ({ title, value });
  const againstColumns: Column<Model>[] = typeof leader !== "string" || models.length < 2 ? [] : [
    {
      title: "Against the best",
      value: (model) => model.name === leader ? 0 : model.against?.value ?? null,
      show: (model) => model.name === leader ? <span class="cl-aside">the best</span> : <AgainstCell model={model} />,
      numeric: true,
    },
    ...Object.entries({ low: "low", high: "high", p_value: "p-value" } as const).map(([field, title]) => ({
      title: `Against the best, ${title}`,
      value: (model: Model) => model.against?.[field as "low" | "high" | "p_value"] ?? null,
      hidden: true,
    })),
  ];
  const columns: Column<Model>[] = [
    {
      title: "Model",
      value: (model) => model.name,
      show(model) {
        const code = models.indexOf(model);
        const choose = () => change({ focus: focus === code ? null : code });
        return (
          <button type="button" class="cl-link" aria-pressed={focus === code} onClick={choose}>{model.name}</button>
        );
      },
    },
    {
      title: "Goal",
      value: (model) => model.meets_goal ? "met" : "missed",
      show: (model) => <GoalCell model={model} />,
      hidden: !limited,
    },
    {
      title: "Threshold",
      value: thresholdOf,
      show: (model) =>
        thresholdOf(model) === null ? "none" : (
          <>
            {describeThreshold(decodeThreshold(model.threshold), (end) => stopText(subjectOf(model), end))}
            <small class="cl-cell-note">{` ${THRESHOLD_NOTES[model.chosen]}`}</small>
          </>
        ),
      numeric: true,
      hidden: models.every((model) => thresholdOf(model) === null),
    },
    ...metrics.flatMap((name): Column<Model>[] => {
      const limits = limitsOn(subject.nested![0].subject, name); // Every model has the comparison’s goal.
      const metric = { ...definition(page, name, subject.table), limits };
      const column = rankedColumn(
        metric.title,
        (model) => model.values[name],
        metric.better,
        (value) => valueText(metric, value),
      );
      return name === primary ? [column, ...againstColumns] : [{ ...column, hidden: name === "average_precision" }];
    }),
    ...secondary.map((name, i) =>
      rankedColumn(name, (model) => model.secondary[i], "lower", (value) => value === null ? "" : amount(value))
    ),
    textColumn(
      baseline === null ? "Beats a constant answer" : "Beats baseline",
      (model) => model.beats ?? (model.name === baseline ? "baseline" : model.beats_baseline ? "yes" : "no"),
    ),
    { ...textColumn("Pareto front", (model) => model.pareto ? "yes" : "no"), hidden: !secondary.length },
  ];
  const hint = `bold is the best${limited ? " of those that meet the goal" : ""} · click a model to explore it`;
  return (
    <Panel view="models" title="Each model at its own threshold" hint={hint}>
      <Table
        label="Models"
        columns={columns}
        rows={models}
        sortable
        marked={(model) => models.indexOf(model) === focus}
      />
    </Panel>
  );
}
