// Lists the text under an element that is broken within a word, cut off with no way to scroll to it, or on other text.
(root) => {
  const LONGEST_WORD = 24; // A longer run of letters, such as a hash, may not fit on any line.
  const faults = [], lines = [], range = new Range();
  const walk = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walk.nextNode()) {
    const node = walk.currentNode, text = node.data.trim(), parent = node.parentElement;
    if (!text || !parent.checkVisibility({ opacityProperty: true, visibilityProperty: true })) continue;
    if (parent.closest("svg") && text.endsWith("…")) faults.push(`shortened: ${text}`);
    for (const { 0: word, index } of node.data.matchAll(/[\p{Script=Latin}\p{N}]+([.,]\p{N}+)*/gu)) {
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      const pieces = [...range.getClientRects()].filter(({ width, height }) => width && height);
      if (pieces.length > 1 && word.length <= LONGEST_WORD) faults.push(`broken: ${word}`);
    }
    range.selectNode(node);
    for (let { left, right, top, bottom } of range.getClientRects()) {
      for (let e = parent; e && left < right && top < bottom; e = e.parentElement) {
        const { overflowX, contain } = getComputedStyle(e), box = e.getBoundingClientRect();
        const isPage = !e.parentElement;
        if (overflowX === "visible" && contain !== "strict" && !isPage) continue;
        // A line's box is taller than its letters.
        const isCutBelowOrAbove = !isPage && (top < box.top - 4 || bottom > box.bottom + 4);
        const isCut = left < box.left - 1 || right > box.right + 1 || isCutBelowOrAbove;
        if (isCut && overflowX !== "auto") faults.push(`cut off: ${text}`);
        [left, right] = [Math.max(left, box.left), Math.min(right, box.right)];
        if (!isPage) [top, bottom] = [Math.max(top, box.top), Math.min(bottom, box.bottom)];
      }
      lines.push({ node, text, left, right, top, bottom });
    }
  }
  for (const box of root.querySelectorAll("input.cl-box:not([type=search])")) {
    if (box.scrollWidth > box.clientWidth + 1) faults.push(`cut off in its box: ${box.value}`);
  }
  lines.forEach((a, i) => {
    for (const b of lines.slice(0, i)) {
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      const isRotated = a.bottom - a.top > a.right - a.left && b.bottom - b.top > b.right - b.left;
      if (a.node !== b.node && across > (isRotated ? 4 : 1) && down > 5) faults.push(`${a.text} lies on ${b.text}`);
    }
  });
  return [...new Set(faults)];
}
