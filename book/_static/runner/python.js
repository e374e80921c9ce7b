// One Python session, in worker.js. A static host cannot send the headers that an interrupt
// needs, so the only way to stop a cell is to end the session.
class PagePython {
  // The session was ended on purpose.
  static Stopped = class extends Error {};

  #worker;
  #request;
  alive = true;

  constructor(address) {
    this.#worker = new Worker(address, { type: "module" });
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.end(new Error(event.message || "worker.js did not load"));
    };
    this.#worker.onmessage = ({ data }) => {
      if (!this.alive) return;
      if (data.type === "failed") this.end(new Error(data.reason));
      else if (data.type === "done") this.#request.resolve(data.ending);
      else this.#request.listen(data);
    };
  }

  // Resolves to how the request ended. Whatever the worker says before that goes to `listen`.
  ask(message, listen) {
    return new Promise((resolve, reject) => {
      this.#request = { resolve, reject, listen };
      this.#worker.postMessage(message);
    });
  }

  end(why = new PagePython.Stopped()) {
    this.alive = false;
    this.#worker.terminate();
    this.#request?.reject(why);
  }
}
