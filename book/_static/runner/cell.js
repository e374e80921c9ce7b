// One code cell: its editor, its buttons and its status line. book/_ext/runner.py writes the markup.
class PageCell {
  static CHANGED = "Changed, and not run since.";

  #editor;
  #undone;

  constructor(tools, edits, runner) {
    Object.assign(this, tools.dataset); // number, hash, explorer
    this.tools = tools;
    this.edits = edits;
    this.root = tools.closest(".cell");
    this.listing = this.root.querySelector(".cell_input");
    this.original = this.listing.querySelector("pre").textContent.replace(/\n$/, "");
    this.output = new CellOutput(this.root);
    this.needsTorch = this.root.matches(".tag_needs-torch");
    this.isStarter = this.root.matches(".tag_starter");
    this.solution = this.root.closest(".solution");

    this.run = () => runner.request(this);
    this.part("edit").onclick = () => this.#open().focus();
    this.part("run").onclick = this.run;
    this.part("stop").onclick = () => runner.stop();
    this.part("undo").onclick = () => this.#undo();
    this.part("reset").onclick = () => runner.withdraw(this).then(() => this.#reset());
  }

  part(name) {
    return this.tools.querySelector(`.cell-${name}`);
  }

  get source() {
    return this.#editor?.value ?? this.original;
  }

  get edited() {
    return this.source !== this.original;
  }

  get busy() {
    return !this.part("stop").hidden;
  }

  set busy(busy) {
    if (!busy && document.activeElement === this.part("stop")) this.part("run").focus();
    this.part("stop").hidden = !busy;
    if (!busy) this.part("progress").hidden = true;
  }

  say(text) {
    const status = this.part("status");
    if (status.textContent !== text) status.textContent = text;
  }

  // Shows an edit from an earlier visit.
  resume(code) {
    this.#open().value = code;
    this.#fit();
    this.say("Your changes were kept. Run the cell to see their result.");
  }

  #open() {
    this.listing.closest("details.hide")?.setAttribute("open", "");
    if (this.#editor) return this.#editor;
    const editor = (this.#editor = document.createElement("textarea"));
    const settings = {
      class: "cell-editor",
      "aria-label": `Code of cell ${this.number}. Shift and Enter runs it.`,
      autocapitalize: "off",
      autocomplete: "off",
      autocorrect: "off",
      spellcheck: "false",
    };
    for (const [name, value] of Object.entries(settings)) editor.setAttribute(name, value);
    editor.value = this.original;
    editor.oninput = () => this.#changed();
    editor.onkeydown = (event) => this.#onKey(event);
    this.listing.append(editor);
    this.#fit();
    return editor;
  }

  #fit() {
    this.#editor.rows = Math.min(this.source.split("\n").length + 1, 60);
  }

  #changed() {
    this.#fit();
    this.part("undo").hidden = true;
    const kept = this.edits.save(this.hash, this.edited ? this.source : null);
    if (!kept) this.say("This browser is not keeping your changes. Copy them before you leave.");
    else if (!this.busy) this.say(this.edited ? PageCell.CHANGED : "");
  }

  // Tab is left alone, so that it moves on to the buttons.
  #onKey(event) {
    if (event.key !== "Enter" || event.isComposing) return;
    if (event.shiftKey || event.ctrlKey || event.metaKey) {
      event.preventDefault();
      this.run();
      return;
    }
    const line = this.source.slice(0, this.#editor.selectionStart).split("\n").pop();
    const indent = line.match(/^[ \t]*/)[0] + (/^[^#]*:\s*$/.test(line) ? "    " : "");
    // This is the one way to type for the reader that keeps the browser's undo working.
    if (indent && document.execCommand("insertText", false, `\n${indent}`)) event.preventDefault();
  }

  #reset() {
    if (this.edited) {
      this.#undone = this.source;
      this.part("undo").hidden = false;
      this.edits.save(this.hash, null); // if unedited here, what is stored is another tab's
    }
    this.#editor?.remove();
    this.#editor = undefined;
    this.output.restore();
    this.say("The book's code and output are back.");
  }

  #undo() {
    this.#open().value = this.#undone;
    this.#editor.focus();
    this.#changed();
  }
}
