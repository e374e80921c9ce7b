// A reader's edits, kept in localStorage. Format 1 has one item per edited cell:
//   "wmg-edit:1:<path of the page, without .html>:<hash of the book's code>"  ->  the reader's code
// A cell that the book has since changed has another hash, so it never gets a stale edit.
class PageEdits {
  #prefix = `wmg-edit:1:${location.pathname.replace(/\.html$/, "")}:`;

  // Every edit of this page, by hash.
  all() {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.#prefix));
      return new Map(keys.map((key) => [key.slice(this.#prefix.length), localStorage[key]]));
    } catch {
      return new Map();
    }
  }

  // Keeps an edit, or with null forgets it. False if storage is blocked or full.
  save(hash, code) {
    try {
      if (code === null) localStorage.removeItem(this.#prefix + hash);
      else localStorage.setItem(this.#prefix + hash, code);
      return localStorage.getItem(this.#prefix + hash) === code;
    } catch {
      return false;
    }
  }

  // Shows the edits whose cells are gone, above `place`, until the reader discards them.
  showOrphans(hashes, place) {
    for (const [hash, code] of this.all()) {
      if (hashes.includes(hash)) continue;
      const notice = document.getElementById("orphaned-edit").content.firstElementChild;
      const copy = notice.cloneNode(true);
      copy.querySelector("pre").textContent = code;
      copy.querySelector("button").onclick = () => this.save(hash, null) && copy.remove();
      place.before(copy);
    }
  }
}
