// Shows which boxes scroll sideways, and lets the keyboard reach those and no others.
(() => {
  "use strict";

  const BOXES = "pre, .pst-scrollable-table-container, .text_html, div.math > mjx-container";
  const article = document.querySelector(".bd-article");

  // "data-more" lists the sides on which there is more to see.
  function mark(boxes) {
    const hidden = boxes.map((box) => [box.scrollLeft, box.scrollWidth - box.clientWidth]);
    boxes.forEach((box, i) => {
      const [before, total] = hidden[i];
      if (total > 1) {
        box.dataset.more = [before > 1 && "left", total - before > 1 && "right"]
          .filter(Boolean)
          .join(" ");
        box.tabIndex = 0;
      } else {
        delete box.dataset.more;
        if (box.getAttribute("tabindex") === "0") box.removeAttribute("tabindex");
      }
    });
  }

  const sizes = new ResizeObserver((entries) => mark(entries.map((entry) => entry.target)));

  function watch(boxes) {
    for (const box of boxes) {
      // Printed tables keep their columns; printed sentences wrap.
      if (box.matches(".cell_output pre")) {
        box.classList.toggle("columns", /\S {2,}\S/.test(box.textContent));
      }
      sizes.unobserve(box); // so that it is measured again, even at the same size
      sizes.observe(box);
    }
  }

  function watchChanges(changes) {
    const boxes = new Set();
    for (const { target, addedNodes, removedNodes } of changes) {
      const inside = (nodes) =>
        [...nodes]
          .filter((node) => node instanceof HTMLElement)
          .flatMap((node) => (node.matches(BOXES) ? [node] : [...node.querySelectorAll(BOXES)]));
      for (const box of inside(removedNodes)) if (!box.isConnected) sizes.unobserve(box);
      for (const box of inside(addedNodes)) boxes.add(box);
      boxes.add((target.closest ? target : target.parentElement)?.closest(BOXES));
    }
    watch([...boxes].filter((box) => box?.isConnected));
  }

  if (article) {
    watch(article.querySelectorAll(BOXES));
    const everything = { subtree: true, childList: true, characterData: true };
    new MutationObserver(watchChanges).observe(article, everything);
    article.addEventListener("scroll", ({ target }) => target.matches(BOXES) && mark([target]), true);
  }

  window.addEventListener("load", async () => {
    await document.fonts.ready;
    requestAnimationFrame(() => setTimeout(() => (document.documentElement.dataset.ready = "true")));
  });
})();
