// The buttons that fold and unfold a hierarchy of classes in the matrix.

import type { RenderableProps } from "preact";
import { Toggle } from "../../../components/Panel.tsx";
import { Wrappable } from "../../../components/words.tsx";
import type { ViewContext, ViewProps } from "../../../model/context.ts";
import { branchesAt, keyOf, sharedDepth } from "../../../model/hierarchy.ts";
import type { Subject } from "../../../schema/page.ts";

export function leafName({ tree, classes }: Subject, code: number): string {
  return tree ? tree.paths[code].at(-1)! : classes[code];
}

export function Levels({ context: { unfolded, folded, fold } }: ViewProps) {
  const { paths } = unfolded.tree!;
  const intensities = Array.from({ length: Math.max(...paths.map((path) => path.length)) }, (_, i) => i + 1);
  return (
    <span class="cl-choice" role="group" aria-label="Level">
      {intensities.map((depth) => {
        const branches = branchesAt(paths, depth);
        return (
          <Toggle key={depth} on={String(branches) === String(folded)} set={() => fold(branches)}>Level {depth}</Toggle>
        );
      })}
    </span>
  );
}

/** Wraps a row's heading with a button to unfold it, and a button to fold each branch that starts at this row. */
export function Branch(
  { context, code, above, children }: RenderableProps<{ context: ViewContext; code: number; above?: number }>,
) {
  const { subject, unfolded, folded, fold } = context;
  const { paths } = subject.tree!;
  const [path, parent] = [paths[code], paths[code].slice(0, -1)];
  const others = (key: string) => folded.filter((other) => other !== key);

  function unfold() {
    const under = unfolded.tree!.paths.filter((full) => sharedDepth(path, full) === path.length);
    fold([...new Set([...others(keyOf(path)), ...branchesAt(under, path.length + 1)])]);
  }

  const before = paths[above!]?.slice(0, -1) ?? [];
  const first = keyOf(before) !== keyOf(parent);
  const starting = parent.map((_, depth) => path.slice(0, depth + 1))
    .slice(Math.min(sharedDepth(before, parent), first ? parent.length - 1 : parent.length)).slice(-2);
  return (
    <span class={first && above !== undefined ? "cl-node cl-first" : "cl-node"}>
      <span class="cl-parents">
        {starting.map((branch) => (
          <button
            key={branch.length}
            type="button"
            class="cl-link"
            aria-label={`Fold ${branch.at(-1)}`}
            title={`Fold ${branch.join(" / ")}`}
            onClick={() => fold([...folded, keyOf(branch)])}
          >
            ▾&nbsp;<Wrappable>{branch.at(-1)!}</Wrappable>
          </button>
        ))}
      </span>
      <span class="cl-leaf">
        {children}
        {folded.includes(keyOf(path)) && (
          <button
            type="button"
            class="cl-link cl-unfold"
            aria-label={`Unfold ${path.at(-1)}`}
            title="Unfold"
            onClick={unfold}
          >
            ▸
          </button>
        )}
      </span>
    </span>
  );
}
