// DeLong’s and McNemar’s tests between models that were evaluated on the same rows.

import { Panel } from "../../components/Panel.tsx";
import { type Column, Table } from "../../components/Table.tsx";
import type { ViewProps } from "../../model/context.ts";
import { count, fixed, valueText } from "../../model/formatting.ts";
import type { Comparison } from "../../schema/page.ts";

type Pair = Comparison["pairs"][number];
const P_VALUE = { percent: false, bounded: true, limits: [0.05] };

export function Tests({ context: { subject } }: ViewProps) {
  const { pairs, tested, leader } = subject.comparison!;
  const signed = (value: number | null) => value === null ? "undefined" : (value > 0 ? "+" : "") + fixed(value, 3);
  const pValueColumn = (title: string, name: string): Column<Pair> => ({
    title,
    value: ({ test }) => test[name],
    show({ test: { [name]: value } }) {
      const text = value === null ? "undefined" : value < 0.001 ? "< 0.001" : valueText(P_VALUE, value);
      return (
        <span
          data-test={name}
          data-value={value ?? "null"}
        >
          {text}
        </span>
      );
    },
    numeric: true,
  });
  const hidden = pairs.every(({ test }) => test.difference === null);
  const columns: Column<Pair>[] = [
    { title: "First", value: ({ sides }) => sides[0].right },
    { title: "Second", value: ({ sides }) => sides[1].right },
    {
      title: `${tested.toUpperCase()}, first − second`,
      value: ({ test }) => test.difference,
      show: ({ test }) => (
        <>
          {signed(test.difference)} {test.low !== null && <small>({signed(test.low)} to {signed(test.high)})</small>}
        </>
      ),
      numeric: true,
      hidden,
    },
    { ...pValueColumn(tested === "auc" ? "DeLong p" : "Paired p", "p_value"), hidden },
    ...["first", "second"].map((which, i) => (
      {
        title: `Only ${which} right`,
        value: ({ sides }: Pair) => sides[i].count,
        show: ({ sides }: Pair) => count(sides[i].count),
        numeric: true,
      }
    )),
    pValueColumn("McNemar p", "mcnemar_p"),
  ];
  const isWeighted = subject.nested?.some((model) => model.subject.weighted);
  const hint = leader === undefined ? undefined : "the summary tests the metric that ranks the models";
  return (
    <Panel view="tests" title="Tests of other questions" hint={hint}>
      <Table label="Paired tests" columns={columns} rows={pairs} />
      <div class="cl-note">
        {!hidden && tested === "auc" && "DeLong’s test compares how well the models rank the rows, at any threshold. "}
        McNemar’s test compares the rows that only one model gets right, and treats all mistakes alike.
        {isWeighted && " The table counts those rows, and the test sums their weights."}
        {pairs.length > 1 && " The p-values are not corrected for multiple comparisons."}
      </div>
    </Panel>
  );
}
