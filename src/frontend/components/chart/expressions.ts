// Evaluates a chart's expressions without `eval`. Vega's interpreter sets itself up again for every value of every
// point, so the few kinds of expression that place a curve's points become closures. It evaluates all the others.

import { expressionInterpreter } from "vega-interpreter";

type Datum = Record<string, number>;
type Closure = (datum: Datum) => number | boolean;
type Item = Record<string, unknown> & { datum: Datum };
type Evaluator<Subject> = (subject: Subject, parameters: unknown) => unknown;

interface Node {
  type: string;
  value?: number;
  regex?: object;
  name?: string;
  operator?: string;
  computed?: boolean;
  object?: Node;
  property?: Node;
  argument?: Node;
  left?: Node;
  right?: Node;
  callee?: Node;
  arguments?: Node[];
}

interface Context {
  functions: Record<"scale" | "isValid" | "toNumber", (...values: unknown[]) => number | boolean>;
}

interface Encoder {
  marktype: string;
  channels: Record<string, { ast: Node }>;
}

interface Evaluators {
  parameter(context: Context, expression: { ast: Node }): Evaluator<Datum>;
  encode(context: Context, encoder: Encoder): Evaluator<Item>;
}

const interpreter = expressionInterpreter as unknown as Evaluators;
/** The interpreter works out a position or a size from these channels. */
const SPATIAL_CHANNELS = ["x2", "xc", "y2", "yc"];

export const expressions: Evaluators = {
  ...interpreter,
  parameter: (context, expression) => closure(expression.ast, context) ?? interpreter.parameter(context, expression),
  encode(context, encoder) {
    const names = Object.keys(encoder.channels);
    const values = closures(names.map((name) => encoder.channels[name].ast), context);
    if (!values || names.some((name) => SPATIAL_CHANNELS.includes(name))) return interpreter.encode(context, encoder);
    return (item) => {
      let hasChanged = false;
      for (let i = 0; i < names.length; i++) {
        const value = values[i](item.datum);
        hasChanged ||= item[names[i]] !== value;
        item[names[i]] = value;
      }
      return Number(hasChanged);
    };
  },
};

/** Returns null unless the expression is made of constants, the datum's fields, arithmetic, scales and checks. */
function closure(node: Node, context: Context): Closure | null {
  const { type, value, object, property, left, right, callee } = node;
  if (type === "Literal" && !node.regex) return () => value!;
  if (type === "MemberExpression" && object!.name === "datum") {
    const field = node.computed ? property!.value : property!.name;
    return typeof field === "string" ? (datum) => datum[field] : null;
  }
  const inputs = closures(node.arguments ?? [node.argument, left, right].filter((one) => !!one), context);
  if (!inputs) return null;
  const [a, b] = inputs as ((datum: Datum) => number)[];
  const { functions } = context;
  switch (`${type} ${node.operator ?? callee?.name} ${inputs.length}`) {
    case "UnaryExpression + 1":
      return (datum) => +a(datum);
    case "BinaryExpression + 2":
      return (datum) => a(datum) + b(datum);
    case "BinaryExpression - 2":
      return (datum) => a(datum) - b(datum);
    case "BinaryExpression * 2":
      return (datum) => a(datum) * b(datum);
    case "BinaryExpression / 2":
      return (datum) => a(datum) / b(datum);
    case "LogicalExpression && 2":
      return (datum) => a(datum) && b(datum);
    case "CallExpression isValid 1":
      return (datum) => functions.isValid(a(datum));
    case "CallExpression isFinite 1":
      return (datum) => Number.isFinite(a(datum));
    case "CallExpression toNumber 1":
      return (datum) => functions.toNumber(a(datum));
    case "CallExpression _scale 2":
      return (datum) => functions.scale(a(datum), b(datum));
    default:
      return null;
  }
}

function closures(nodes: Node[], context: Context): Closure[] | null {
  const compiled = nodes.map((node) => closure(node, context));
  return compiled.every((one) => one !== null) ? compiled : null;
}
