// Decides which cells run, and when. Nothing is fetched before a reader asks for a run.
class PageRunner {
  static #script = document.currentScript.src;

  #python;
  #queue = Promise.resolve();
  #tickets = new Map(); // cell -> the reader's request to run it
  #current; // the cell that Python is starting for, or the one that it is running and its source
  #ran = new Map(); // cell -> { source, after }, where `after` is its predecessor's entry

  constructor(settings) {
    this.packages = settings.packages.split(" ");
    this.bytes = Number(settings.bytes);
    this.wheels = settings.wheels.split(" ").map((path) => new URL(path, location.href).href);
    this.worker = new URL(`worker.js?v=${settings.version}`, PageRunner.#script);
    const edits = new PageEdits();
    const toolbars = [...document.querySelectorAll(".cell-tools")];
    this.cells = toolbars.map((tools) => new PageCell(tools, edits, this));
    const kept = edits.all();
    for (const cell of this.cells) if (kept.has(cell.hash)) cell.resume(kept.get(cell.hash));
    const hashes = this.cells.map((cell) => cell.hash);
    edits.showOrphans(hashes, document.getElementById("orphaned-edit"));
  }

  request(cell) {
    if (cell.needsTorch) return cell.say("This cell cannot run here: browsers have no PyTorch.");
    if (location.protocol === "file:") {
      return cell.say("Python cannot start in a page opened as a file. Use “make serve”.");
    }
    const { cell: running, source = cell.source } = this.#current ?? {};
    if (running === cell && source !== cell.source) this.stop(); // the old code may never end
    if (this.#tickets.has(cell)) return;
    // A ticket that has been withdrawn neither runs anything more nor speaks.
    const ticket = { cell, say: (text) => ticket.valid() && cell.say(text) };
    ticket.valid = () => this.#tickets.get(cell) === ticket;
    this.#tickets.set(cell, ticket);
    this.#showBusy();
    cell.say("Waiting for another cell…");
    this.#queue = this.#queue.then(async () => {
      if (ticket.valid()) ticket.say(await this.#attempt(ticket));
      if (ticket.valid()) this.#tickets.delete(cell);
      this.#current = undefined;
      this.#showBusy();
    });
  }

  // Ends the running cell and those that wait. Resolves when they have all given up.
  stop() {
    for (const cell of this.cells) if (cell.busy) cell.say("Stopped. Python will start afresh.");
    this.#tickets.clear();
    this.#python?.end();
    return this.#queue;
  }

  // Resolves once this cell neither runs nor waits. Others go on, unless they wait for it.
  async withdraw(cell) {
    if (this.#current?.cell === cell) return this.stop();
    this.#tickets.delete(cell);
    this.#showBusy();
  }

  #showBusy() {
    for (const cell of this.cells) {
      cell.busy = this.#tickets.has(cell) || this.#current?.cell === cell;
    }
  }

  // The cell, after those that it builds on: the chapter's, and its own solution's.
  #chain(cell) {
    const above = this.cells.slice(0, this.cells.indexOf(cell));
    const needed = ({ needsTorch, isStarter, solution }) =>
      !needsTorch && !isStarter && (!solution || solution === cell.solution);
    return [...above.filter(needed), cell];
  }

  // Resolves to the sentence for the cell's status line.
  async #attempt(ticket) {
    const target = ticket.cell;
    try {
      if (!this.#python?.alive) await this.#start(target);
    } catch (error) {
      return `The download of Python failed (${error.message}). Press Run to try again.`;
    }
    let previous;
    for (const cell of this.#chain(target)) {
      const [last, after] = [this.#ran.get(cell), this.#ran.get(previous)];
      if (cell === target || last?.source !== cell.source || last.after !== after) {
        if (!ticket.valid()) return "";
        ticket.say(`Running cell ${cell.number}, above…`);
        const ending = await this.#execute(cell, previous);
        if (ending.needs) {
          // A fresh start lets packages that are already imported see the new one.
          cell.say("");
          this.packages.push(ending.needs);
          this.bytes = undefined;
          this.#python.end();
          return ticket.valid() ? this.#attempt(ticket) : "";
        }
        if (cell === target || ending.stopped) return ending.status;
        cell.say(ending.status);
        if (ending.error) {
          return `Cell ${cell.number}, above, failed: mend it or reset it. This cell did not run.`;
        }
      }
      previous = cell;
    }
  }

  async #start(cell) {
    const [progress, bar, text] = ["progress", "bar", "received"].map((name) => cell.part(name));
    const megabytes = (bytes) => Math.ceil(bytes / 1e6);
    const show = (received) => {
      if (this.bytes) bar.value = received / this.bytes;
      else bar.removeAttribute("value");
      text.textContent = `${megabytes(received)}${this.bytes ? ` of ${megabytes(this.bytes)}` : ""} MB`;
    };
    this.#ran.clear();
    this.#current = { cell };
    this.#showBusy();
    cell.say("Downloading Python…");
    show(0);
    progress.hidden = false;
    this.#python = new PagePython(this.worker);
    const request = { type: "start", packages: this.packages, wheels: this.wheels };
    await this.#python.ask(request, ({ type, received }) => {
      if (type === "progress") return show(received);
      bar.removeAttribute("value");
      text.textContent = "";
      cell.say("Starting Python…");
    });
    progress.hidden = true;
    document.documentElement.classList.add("python-fetched");
  }

  async #execute(cell, previous) {
    const { number, source, explorer = "", output } = cell;
    const request = { type: "run", cell: number, after: previous?.number ?? "", source, explorer };
    this.#ran.delete(cell);
    this.#current = { cell, source };
    this.#showBusy();
    cell.say("Running…");
    output.begin(cell.edited);
    const ending = await this.#python
      .ask(request, ({ kind, content }) => output.add(kind, content))
      .catch((error) =>
        error instanceof PagePython.Stopped
          ? { stopped: true }
          : { error: `Python crashed (${error.message}). The next run starts it afresh.` },
      );
    if (ending.error && !ending.needs) output.add("error", ending.error);
    if (ending.exhausted) {
      this.#python.end();
      output.add("note", "Python ran out of memory. The next run starts it afresh.");
    } else if (ending.missing && !ending.needs) {
      const others = "Colab, Binder or a local install can have it";
      output.add("note", `“${ending.missing}” is not available in this page. ${others}.`);
    }
    const finished = !ending.error && !ending.stopped;
    output.end(finished);
    if (finished) this.#ran.set(cell, { source, after: this.#ran.get(previous) });
    const status = ending.error ? "Ended with an error." : "Done.";
    return { ...ending, status: cell.source === source ? status : PageCell.CHANGED };
  }
}

document.addEventListener("DOMContentLoaded", () => {
  const settings = document.getElementById("runner-settings");
  if (settings) new PageRunner(settings.dataset);
});
