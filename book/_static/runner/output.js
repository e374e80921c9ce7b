// The output area of one cell. Whatever Python sends is set as text, a PNG or a download, never as
// markup.
class CellOutput {
  #box;
  #original;
  #explorer;
  #alts;
  #fresh = false;

  constructor(cell) {
    this.#box = cell.querySelector(".cell_output");
    if (!this.#box) {
      this.#box = Object.assign(document.createElement("div"), { className: "cell_output" });
      cell.append(this.#box);
    }
    this.#original = [...this.#box.childNodes];
    this.#explorer = this.#original.find((node) => node.querySelector?.(".explorer"));
    this.#alts = [...this.#box.querySelectorAll(":scope > img")].map((image) => image.alt);
  }

  // The old output stays until there is a new one, and holds its height until the cell ends.
  begin(edited) {
    this.#fresh = true;
    this.edited = edited;
    this.#box.style.minHeight = `${this.#box.offsetHeight}px`;
  }

  #clear() {
    for (const made of this.#box.querySelectorAll("img[src^='blob:'], a[href^='blob:']")) {
      URL.revokeObjectURL(made.src ?? made.href);
    }
    this.#box.replaceChildren();
    this.#fresh = false;
  }

  add(kind, content) {
    if (this.#fresh) this.#clear();
    if (kind === "explorer") this.#box.append(this.#explorer);
    else if (kind === "image") this.#addImage(content);
    else if (kind === "file") this.#addFile(content);
    else this.#addText(kind, content);
  }

  // The first line is the file's name. Its type keeps a browser from opening it as part of the site.
  #addFile(content) {
    const [download] = content.split("\n", 1);
    const file = new Blob([content.slice(download.length + 1)], { type: "application/octet-stream" });
    const link = Object.assign(document.createElement("a"), { download });
    link.href = URL.createObjectURL(file);
    link.textContent = `Download ${download}`;
    this.#box.appendChild(document.createElement("p")).append(link);
  }

  #addImage(png) {
    const header = new DataView(png.buffer, png.byteOffset);
    const image = new Image(header.getUint32(16), header.getUint32(20));
    const described = !this.edited && this.#alts[this.#box.querySelectorAll("img").length];
    image.alt = described || "A figure drawn by the code of this cell.";
    image.src = URL.createObjectURL(new Blob([png], { type: "image/png" }));
    this.#box.append(image);
  }

  #addText(kind, text) {
    const className = `ran-${kind}`;
    let block = this.#box.lastElementChild;
    if (!block?.classList.contains(className) || kind === "note") {
      block = Object.assign(document.createElement(kind === "note" ? "p" : "pre"), { className });
      block.append("");
      this.#box.append(block);
    }
    const node = block.firstChild;
    node.appendData(text);
    // A progress bar returns to the start of its line, and writes over it.
    if (text.includes("\r")) node.data = node.data.replace(/[^\n]*\r(?=[^\n])/g, "");
  }

  // A cell that ran to its end in silence has no output. One that was stopped keeps the old one.
  end(finished) {
    if (this.#fresh && finished) this.#clear();
    this.#box.style.minHeight = "";
  }

  restore() {
    this.#clear();
    this.#box.append(...this.#original);
  }
}
