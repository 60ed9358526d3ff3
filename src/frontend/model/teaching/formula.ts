// Evaluates the formulas of the metric tables, without `eval`.

import { parseExpression } from "vega-expression";

export type Fields = Record<string, number>;
type Formula = (fields: Fields) => number;

export type Node =
  | { type: "Literal"; value: number }
  | { type: "MemberExpression"; property: { name: string } }
  | { type: "UnaryExpression"; argument: Node }
  | { type: "BinaryExpression"; operator: string; left: Node; right: Node }
  | { type: "CallExpression"; arguments: [Node, Node] };

const OPERATORS: Record<string, (a: Formula, b: Formula) => Formula> = {
  "+": (a, b) => (f) => a(f) + b(f),
  "-": (a, b) => (f) => a(f) - b(f),
  "*": (a, b) => (f) => a(f) * b(f),
  "/": (a, b) => (f) => a(f) / b(f),
  pow: (a, b) => (f) => a(f) ** b(f),
};

function compile(node: Node): Formula {
  switch (node.type) {
    case "Literal":
      return () => node.value;
    case "MemberExpression": {
      const { name } = node.property;
      return (fields) => fields[name];
    }
    case "UnaryExpression":
      return OPERATORS["-"](() => 0, compile(node.argument));
    case "BinaryExpression":
      return OPERATORS[node.operator](compile(node.left), compile(node.right));
    case "CallExpression":
      return OPERATORS.pow(compile(node.arguments[0]), compile(node.arguments[1]));
  }
}

export function parsed(expression: string): Node {
  return parseExpression(expression) as unknown as Node;
}

const compiled = new Map<string, Formula>();

export function formula(expression: string): Formula {
  if (!compiled.has(expression)) compiled.set(expression, compile(parsed(expression)));
  return compiled.get(expression)!;
}

export function sum<T>(items: T[], value: (item: T, index: number) => number): number {
  let total = 0;
  for (let i = 0; i < items.length; i++) total += value(items[i], i);
  return total;
}
