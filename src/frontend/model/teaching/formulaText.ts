// Writes out a formula for the reader, and finds the fields in its numerator and denominator.

import { type Node, parsed } from "./formula.ts";

/** Each operator's symbol and precedence. */
const SIGNS: Record<string, [string, number]> = { "+": ["+", 1], "-": ["−", 1], "*": ["×", 2], "/": ["/", 2] };
const trees = new Map<string, Node>();

function tree(expression: string): Node {
  if (!trees.has(expression)) trees.set(expression, parsed(expression));
  return trees.get(expression)!;
}

/** Writes a formula with `word(field)` in place of each field, and with only the brackets that it needs. */
export function formulaText(expression: string, word: (field: string) => string): string {
  function write(node: Node, minPrecedence: number): string {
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
        const [sign, precedence] = SIGNS[node.operator];
        // "(a / b) × c" is clearer with brackets, and "a − (b − c)" needs them.
        const leftIsQuotient = node.left.type === "BinaryExpression" && node.left.operator === "/";
        const left = write(node.left, leftIsQuotient && precedence === 2 ? precedence + 1 : precedence);
        const right = write(node.right, ["-", "/"].includes(node.operator) ? precedence + 1 : precedence);
        const text = `${left} ${sign} ${right}`;
        return precedence < minPrecedence ? `(${text})` : text;
      }
    }
  }
  return write(tree(expression), 0);
}

/** The fields in a formula's numerator and denominator. */
export interface FormulaFields {
  numerator: string[];
  denominator: string[];
}

export function formulaFields(expression: string): FormulaFields {
  const fields: FormulaFields = { numerator: [], denominator: [] };
  function visit(node: Node, denominator: boolean) {
    if (node.type === "MemberExpression") fields[denominator ? "denominator" : "numerator"].push(node.property.name);
    else if (node.type === "UnaryExpression") visit(node.argument, denominator);
    else if (node.type === "CallExpression") visit(node.arguments[0], denominator);
    else if (node.type === "BinaryExpression") {
      visit(node.left, denominator);
      visit(node.right, denominator || node.operator === "/");
    }
  }
  visit(tree(expression), false);
  return fields;
}

/** How to highlight a cell that counts towards these fields. The result is the value of its `data-lit` attribute. */
export function highlightOf(
  highlighted: FormulaFields | null,
  fields: string[],
): "above" | "below" | "off" | undefined {
  if (!highlighted) return undefined;
  if (fields.some((field) => highlighted.numerator.includes(field))) return "above";
  if (fields.some((field) => highlighted.denominator.includes(field))) return "below";
  return "off";
}
