// Writes out a formula for the reader, and finds the fields in its numerator and denominator.

import { type Node, parsed } from "./formula.ts";

const SIGNS: Record<string, [string, number]> = { "+": ["+", 1], "-": ["−", 1], "*": ["×", 2], "/": ["/", 2] };
const trees = new Map<string, Node>();

function tree(expression: string): Node {
  return trees.get(expression) ?? trees.set(expression, parsed(expression)).get(expression)!;
}

/** Writes a formula with `word(field)` in place of each field, and with only the brackets that it needs. */
export function formulaText(expression: string, word: (field: string) => string): string {
  function write(node: Node, least: number): string {
    switch (node.type) {
      case "Literal":
        return String(node.value);
      case "MemberExpression":
        return word(node.property.name);
      case "UnaryExpression":
        return `−${write(node.argument, 3)}`;
      case "CallExpression": {
        const [base, power] = node.arguments.map((part) => write(part, 3));
        return { "0.5": `√${base}`, "2": `${base}²` }[power] ?? `${base}^${power}`;
      }
      case "BinaryExpression": {
        const [sign, rank] = SIGNS[node.operator];
        const quotient = node.left.type === "BinaryExpression" && node.left.operator === "/" && rank === 2;
        const text = `${write(node.left, rank + +quotient)} ${sign} ${
          write(node.right, rank + +"-/".includes(node.operator))
        }`;
        return rank < least ? `(${text})` : text;
      }
    }
  }
  return write(tree(expression), 0);
}

/** The fields in a formula's numerator and denominator. */
export interface FormulaFields {
  above: string[];
  below: string[];
}

export function formulaFields(expression: string): FormulaFields {
  const sides: FormulaFields = { above: [], below: [] };
  function visit(node: Node, below: boolean) {
    if (node.type === "MemberExpression") sides[below ? "below" : "above"].push(node.property.name);
    else if (node.type === "UnaryExpression") visit(node.argument, below);
    else if (node.type === "CallExpression") visit(node.arguments[0], below);
    else if (node.type === "BinaryExpression") {
      visit(node.left, below);
      visit(node.right, below || node.operator === "/");
    }
  }
  visit(tree(expression), false);
  return sides;
}

/** How to highlight a cell that counts towards these fields. The result is the value of its `data-lit` attribute. */
export function highlightOf(
  highlighted: FormulaFields | null,
  fields: string[],
): "above" | "below" | "off" | undefined {
  if (!highlighted) return undefined;
  return (["above", "below"] as const).find((side) => fields.some((field) => highlighted[side].includes(field))) ??
    "off";
}
