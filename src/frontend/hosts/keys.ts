// Stops the key presses that the explorer uses from reaching the notebook. All others, such as Ctrl+S, pass through.

const NAVIGATION = /^(Arrow|Page|Home$|End$)/;
const TEXT_EDITING = /^([acvxyz]|Backspace|Delete|Home|End|Arrow.*)$/i; // These edit text when Ctrl or Cmd is held.
const TEXT_FIELD = "textarea, select, input:not([type=range], [type=checkbox], [type=radio])";

function isUsed(event: KeyboardEvent): boolean {
  const { key, shiftKey, altKey } = event;
  const target = event.target as Element;
  const command = event.ctrlKey || event.metaKey;
  if (event.defaultPrevented) return true;
  if (key === "Enter" && (shiftKey || altKey || command)) return false;
  if (target.matches(TEXT_FIELD)) return !command || TEXT_EDITING.test(key);
  if (command || altKey) return false;
  if (key === "Enter" || key === " ") return target.matches("button, summary, a, [type=checkbox], [type=radio]");
  // Native sliders, radio buttons and scrolling regions move with these.
  return NAVIGATION.test(key) && !target.matches("button, summary, a");
}

export function keepOwnKeys(event: KeyboardEvent) {
  if (isUsed(event)) event.stopPropagation();
}
