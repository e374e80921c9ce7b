// Runs in V8 at build time, after MathJax's own files. mathematics.py calls the two functions.
"use strict";

const parts = MathJax._;
const adaptor = parts.adaptors.liteAdaptor.liteAdaptor();
parts.a11y["assistive-mml"].AssistiveMmlHandler(
  parts.handlers.html_ts.RegisterHTMLHandler(adaptor),
);
const output = new parts.output.chtml_ts.CHTML({
  font: new parts.output.chtml.fonts.tex_ts.TeXFont({ fontURL: "FONT_FOLDER" }),
});
const input = new parts.input.tex_ts.TeX({
  packages: ["base", "ams", "boldsymbol"],
  formatError(_, error) {
    throw error;
  },
});
const page = parts.mathjax.mathjax.document("", { InputJax: input, OutputJax: output });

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

// The rules for the constructs and glyphs of every formula so far.
function stylesheet() {
  return adaptor.textContent(output.styleSheet(page));
}
