// Runs in V8 at build time, after MathJax's own files. typesetting.py calls the functions.
"use strict";

const parts = MathJax._;
const adaptor = parts.adaptors.liteAdaptor.liteAdaptor();
parts.a11y["assistive-mml"].AssistiveMmlHandler(
  parts.handlers.html_ts.RegisterHTMLHandler(adaptor),
);
const output = new parts.output.chtml_ts.CHTML({
  font: new parts.output.chtml.fonts.tex_ts.TeXFont({ fontURL: "FONT_FOLDER" }),
});
const settings = {
  packages: ["base", "ams", "boldsymbol"],
  formatError(_, error) {
    throw error;
  },
};
const input = new parts.input.tex_ts.TeX(settings);
const page = parts.mathjax.mathjax.document("", { InputJax: input, OutputJax: output });
const canvas = parts.mathjax.mathjax.document("", {
  InputJax: new parts.input.tex_ts.TeX(settings),
  OutputJax: new parts.output.svg_ts.SVG({
    font: new parts.output.svg.fonts.tex_ts.TeXFont(),
    fontCache: "none",
  }),
});

// One formula's markup and its width in ems, or else what is wrong with it.
function typeset(tex, display) {
  const formula = new page.options.MathItem(tex, input, display);
  formula.start.node = adaptor.body(page.document);
  formula.setMetrics(16, 8, 640, 1e6, 1);
  try {
    formula.convert(page);
  } catch (error) {
    return JSON.stringify({ error: error.message });
  }
  const width = display ? output.getBBox(formula, page).w : 0;
  return JSON.stringify({ html: adaptor.outerHTML(formula.typesetRoot), width });
}

function drawing(tex) {
  return adaptor.outerHTML(adaptor.firstChild(canvas.convert(tex, { display: true })));
}

// The rules for the constructs and glyphs of every formula so far.
function stylesheet() {
  return adaptor.textContent(output.styleSheet(page));
}
