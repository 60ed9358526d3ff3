// Evaluates a chart's expressions without `eval`. Vega's interpreter sets itself up again for every value of every
// point, so the few kinds of expression that place a curve's points become closures. It evaluates all the others.

import { expressionInterpreter } from "vega-interpreter";

type Datum = Record<string, number>;
type Signals = Record<string, number>; // Each name starts with "$".
type Closure = (datum: Datum, signals: Signals) => number | boolean;
type Item = Record<string, unknown> & { datum: Datum };
type Evaluator<Subject> = (subject: Subject, signals: Signals) => unknown;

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
  test?: Node;
  consequent?: Node;
  alternate?: Node;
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
/** Vega's constants, such as PI, start with a capital. */
const NOT_A_SIGNAL = /^[A-Z]|^(datum|event|item)$/;

export const expressions: Evaluators = {
  ...interpreter,
  parameter: (context, expression) => closure(expression.ast, context) ?? interpreter.parameter(context, expression),
  encode(context, encoder) {
    const names = Object.keys(encoder.channels);
    const values = closures(names.map((name) => encoder.channels[name].ast), context);
    if (!values || names.some((name) => SPATIAL_CHANNELS.includes(name))) return interpreter.encode(context, encoder);
    return (item, signals) => {
      let hasChanged = false;
      for (let i = 0; i < names.length; i++) {
        const value = values[i](item.datum, signals);
        hasChanged ||= item[names[i]] !== value;
        item[names[i]] = value;
      }
      return Number(hasChanged);
    };
  },
};

/** Returns null unless the expression is made of literals, signals, the datum's fields, arithmetic, scales and checks. */
function closure(node: Node, context: Context): Closure | null {
  const { type, value, name, object, property, left, right, test, consequent, alternate, callee } = node;
  if (type === "Literal" && !node.regex) return () => value!;
  if (type === "Identifier") {
    const key = `$${name}`;
    return NOT_A_SIGNAL.test(name!) ? null : (_, signals) => signals[key];
  }
  if (type === "MemberExpression" && object!.name === "datum") {
    const field = node.computed ? property!.value : property!.name;
    return typeof field === "string" ? (datum) => datum[field] : null;
  }
  const operands = [node.argument, left, right, test, consequent, alternate].filter((one) => !!one);
  const inputs = closures(node.arguments ?? operands, context);
  if (!inputs) return null;
  const [a, b, c] = inputs as ((datum: Datum, signals: Signals) => number)[];
  const { functions } = context;
  switch (`${type} ${node.operator ?? callee?.name ?? "?"} ${inputs.length}`) {
    case "UnaryExpression + 1":
      return (datum, signals) => +a(datum, signals);
    case "BinaryExpression + 2":
      return (datum, signals) => a(datum, signals) + b(datum, signals);
    case "BinaryExpression - 2":
      return (datum, signals) => a(datum, signals) - b(datum, signals);
    case "BinaryExpression * 2":
      return (datum, signals) => a(datum, signals) * b(datum, signals);
    case "BinaryExpression / 2":
      return (datum, signals) => a(datum, signals) / b(datum, signals);
    case "BinaryExpression < 2":
      return (datum, signals) => a(datum, signals) < b(datum, signals);
    case "BinaryExpression == 2":
      return (datum, signals) => a(datum, signals) == b(datum, signals);
    case "ConditionalExpression ? 3":
      return (datum, signals) => a(datum, signals) ? b(datum, signals) : c(datum, signals);
    case "LogicalExpression && 2":
      return (datum, signals) => a(datum, signals) && b(datum, signals);
    case "CallExpression isValid 1":
      return (datum, signals) => functions.isValid(a(datum, signals));
    case "CallExpression isFinite 1":
      return (datum, signals) => Number.isFinite(a(datum, signals));
    case "CallExpression toNumber 1":
      return (datum, signals) => functions.toNumber(a(datum, signals));
    case "CallExpression _scale 2":
      return (datum, signals) => functions.scale(a(datum, signals), b(datum, signals));
    default:
      return null;
  }
}

function closures(nodes: Node[], context: Context): Closure[] | null {
  const compiled = nodes.map((node) => closure(node, context));
  return compiled.every((one) => one !== null) ? compiled : null;
}
