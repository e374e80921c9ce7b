// Marks the words of "?highlight=" in the passage that a search result leads to, until Escape.
// The marks are painted over the text, so formulas, code and explorers stay as they are.
(() => {
  "use strict";

  const words = new URLSearchParams(location.search).get("highlight")?.split(" ");
  const target = words && document.getElementById(location.hash.slice(1));
  if (!target || !CSS.highlights) return;

  const marks = new Highlight();
  const skip = (node) =>
    node.matches?.("script, .math, .explorer") ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_ACCEPT;
  for (const root of target.matches("dt") ? [target, target.nextElementSibling] : [target]) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ALL, skip);
    for (let node; (node = walker.nextNode()); ) {
      if (node.nodeType !== Node.TEXT_NODE) continue;
      for (const { 0: word, index } of node.data.matchAll(/[\p{L}\p{N}]+/gu)) {
        if (!words.includes(word.toLowerCase())) continue;
        const ends = { startOffset: index, endOffset: index + word.length };
        marks.add(new StaticRange({ startContainer: node, endContainer: node, ...ends }));
      }
    }
  }
  CSS.highlights.set("match", marks);
  document.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") marks.clear();
  });
})();
