// Opens the folds that a link leads to, and every fold for printing.
(() => {
  "use strict";

  function reveal(hash) {
    const id = hash.slice(1);
    const target = document.getElementById(id) ?? document.getElementById(decode(id));
    let opened = false;
    for (let node = target; node; node = node.parentElement) {
      if (node.matches("details:not([open])")) opened = node.open = true;
    }
    if (opened) target.scrollIntoView({ behavior: "instant" });
  }

  function decode(text) {
    try {
      return decodeURIComponent(text);
    } catch {
      return text;
    }
  }

  reveal(location.hash);
  window.addEventListener("hashchange", () => reveal(location.hash));
  // Following a link to the present address changes no hash.
  document.addEventListener("click", ({ target }) => {
    if (target.closest("a")?.href === location.href) reveal(location.hash);
  });

  let closed = [];
  window.addEventListener("beforeprint", () => {
    closed.push(...document.querySelectorAll(".bd-article details:not([open])"));
    for (const fold of closed) fold.open = true;
  });
  window.addEventListener("afterprint", () => {
    for (const fold of closed) fold.open = false;
    closed = [];
  });
})();
