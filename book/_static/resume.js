// After Back or a reload, puts the folds, answers, sliders and scroll position as they were left.
// Each visit has a key in its history entry, and under that key a record in sessionStorage.
(() => {
  "use strict";

  const VERSION = 1;
  const all = (selector) => [...document.querySelectorAll(`.bd-article :is(${selector})`)];
  const folds = all("details.admonition, details.api-entry");
  const answers = all(".quiz input");
  const controls = all(".explorer :is(input, select)");
  // A record is for the page as it was built then, and would be misread on one of another shape.
  const shape = JSON.stringify([
    folds.map((fold) => fold.id),
    answers.map((answer) => answer.name),
    controls.map((control) => [control.name, control.max ?? control.length]),
  ]);
  const key = history.state?.visit ?? `visit:${Math.random().toString(36).slice(2)}`;
  const markEntry = () => history.replaceState({ ...history.state, visit: key }, "");

  // The anchor nearest to the top of the window, which holds even if things above it change size.
  function landmark() {
    const places = all("section, div, pre, details, dt")
      .filter((node) => node.id && !node.parentElement.closest("details:not([open]), [hidden]"))
      .map((node) => ({ id: node.id, box: node.getBoundingClientRect() }))
      .filter(({ box }) => box.height)
      .map(({ id, box }) => ({ id, top: box.top }));
    return places.sort((a, b) => Math.abs(a.top) - Math.abs(b.top))[0];
  }

  function save() {
    const record = {
      version: VERSION,
      shape,
      folds: folds.map((fold) => fold.open),
      answers: answers.map((answer) => answer.checked),
      controls: controls.map((control) => control.value),
      hash: location.hash,
      landmark: landmark(),
    };
    try {
      sessionStorage.setItem(key, JSON.stringify(record));
    } catch {
      // With storage blocked or full, the page just starts afresh.
    }
  }

  function load() {
    try {
      const record = JSON.parse(sessionStorage.getItem(key));
      return record?.version === VERSION && record.shape === shape ? record : null;
    } catch {
      return null;
    }
  }

  function restore(record) {
    folds.forEach((fold, i) => (fold.open = record.folds[i]));
    answers.forEach((answer, i) => (answer.checked = record.answers[i]));
    controls.forEach((control, i) => {
      if (control.value === record.controls[i]) return;
      control.value = record.controls[i];
      control.dispatchEvent(new Event("input", { bubbles: true }));
    });

    const anchor = record.hash === location.hash && document.getElementById(record.landmark?.id);
    let untouched = true;
    function scroll() {
      if (!anchor || !untouched) return;
      const top = anchor.getBoundingClientRect().top - record.landmark.top;
      window.scrollBy({ top, behavior: "instant" });
    }
    for (const type of ["wheel", "pointerdown", "keydown"]) {
      window.addEventListener(type, () => (untouched = false), { once: true, passive: true });
    }
    scroll();
    // Once more, after the browser's own attempt and whatever other scripts add to the page.
    window.addEventListener("pageshow", scroll, { once: true });
  }

  const record = load();
  if (record) restore(record);
  markEntry();
  window.addEventListener("hashchange", markEntry);
  window.addEventListener("pagehide", save);
  document.addEventListener("visibilitychange", () => document.hidden && save());
})();
