// Whether the scores can be read as probabilities.

import { Chart } from "../../components/chart/Chart.tsx";
import { Panel } from "../../components/Panel.tsx";
import { type Column, Table } from "../../components/Table.tsx";
import type { ViewProps } from "../../model/context.ts";
import { fixed, inText } from "../../model/formatting.ts";

const MEASURES = [
  {
    name: "ece",
    title: "Calibration error (ECE)",
    meaning: "How far the dots lie from the diagonal, averaged over the rows.",
  },
  { name: "brier", title: "Brier score", meaning: "The mean squared difference between score and outcome." },
  {
    name: "log_loss",
    title: "Log loss",
    meaning: "Like the Brier score, but it penalises confident mistakes far more.",
  },
] as const;

export function Calibration({ context: { page, subject } }: ViewProps) {
  const calibration = subject.calibration!;
  const columns: Column<typeof MEASURES[number]>[] = [
    { title: "Measure", value: (row) => row.title },
    {
      title: "Value",
      value: (row) => calibration[row.name],
      show: ({ name }) => <b data-metric={name} data-value={calibration[name]}>{fixed(calibration[name], 3)}</b>,
      numeric: true,
    },
    { title: "Meaning", value: (row) => row.meaning },
  ];
  return (
    <div class="cl-pair" data-view="calibration">
      <Panel view="calibration_errors" title="Can scores be read as probabilities?" hint="lower is better">
        <div>
          If they can, about 70% of the rows scored 0.7 are{" "}
          {subject.binary ? inText(subject.classes[0]) : "predicted correctly"}, and the dots lie on the diagonal. Dots
          under it mean that the scores are too high.
        </div>
        <Table label="Calibration" columns={columns} rows={[...MEASURES]} />
      </Panel>
      <Panel view="reliability" title="Reliability" hint="with 95% intervals">
        <Chart spec={page.specs.calibration} label="Reliability diagram" feed={calibration} height={200} />
      </Panel>
    </div>
  );
}
