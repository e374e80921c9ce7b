// Starts reveal.js, fits each slide's text to its sheet, and lets the explorers keep their keys.
(() => {
  "use strict";

  const LEAST = 18; // pixels; text that does not fit at this size overflows

  function overflows(content) {
    const { top, bottom, right } = content.getBoundingClientRect();
    const scale = (bottom - top) / content.offsetHeight;
    const boxes = [...content.querySelectorAll(".text > *, .pictures")];
    return boxes.some((box) => {
      const edges = box.getBoundingClientRect();
      const tall = edges.height && (edges.bottom > bottom + scale || edges.top < top - scale);
      return tall || edges.right > right + scale || box.scrollWidth > box.clientWidth + 1;
    });
  }

  function fit(slide) {
    const content = slide.querySelector(".content:not(:has(.live))");
    if (!content) return;
    content.style.fontSize = "";
    let size = parseFloat(getComputedStyle(content).fontSize);
    while (size > LEAST && overflows(content)) content.style.fontSize = `${--size}px`;
  }

  // The step that asks a question also sets the explorer to the state that it is about.
  function ask() {
    const slide = Reveal.getCurrentSlide();
    const state = slide.querySelector(".question.current-fragment")?.dataset.state.split(",");
    if (!state) return;
    const root = slide.querySelector(".explorer");
    root.querySelectorAll("input, select").forEach((control, i) => (control.value = state[i]));
    root.dispatchEvent(new Event("input"));
  }

  // A focused control keeps the arrow keys. A presenter's clicker sends these two, which still turn.
  const TURNS = { PageDown: () => Reveal.next(), PageUp: () => Reveal.prev(), Escape() {} };
  for (const live of document.querySelectorAll(".content > .text > .live")) {
    live.addEventListener("keydown", (event) => {
      event.stopPropagation();
      if (!(event.key in TURNS)) return;
      event.preventDefault();
      event.target.blur();
      TURNS[event.key]();
    });
  }

  Reveal.on("slidechanged", ({ previousSlide, currentSlide }) => {
    if (previousSlide?.contains(document.activeElement)) document.activeElement.blur();
    fit(currentSlide);
  });
  Reveal.on("fragmentshown", ask);
  Reveal.on("fragmenthidden", ask);
  Reveal.on("pdf-ready", () => Reveal.getSlides().forEach(fit));

  // The formulas' widths are known only once their fonts are there.
  Promise.all([...document.fonts].map((font) => font.load()))
    .then(() =>
      Reveal.initialize({
        width: 1280,
        height: 720,
        margin: 0,
        center: false,
        hash: true,
        slideNumber: "c",
        transition: "none",
        viewDistance: 1,
        mobileViewDistance: 1,
        scrollActivationWidth: null,
        pdfSeparateFragments: false,
        pdfMaxPagesPerSlide: 1,
        defaultTiming: 120,
        plugins: [RevealNotes],
      }),
    )
    .then(() => {
      fit(Reveal.getCurrentSlide());
      document.documentElement.dataset.ready = "";
    });
})();
