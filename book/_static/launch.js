// The buttons that open or download a notebook. book/_ext/launch.py writes them.
(() => {
  "use strict";

  const root = new URL("..", document.currentScript.src);

  function note(link, ...content) {
    const row = link.closest(".launch");
    const text = row.querySelector(".launch-note") ?? document.createElement("span");
    text.className = "launch-note";
    text.setAttribute("role", "status");
    row.append(text);
    text.replaceChildren(...content);
  }

  // Under file:// a browser ignores `download`, and a page may read a file only as a script.
  function saveFromScript(name) {
    const script = document.createElement("script");
    script.src = new URL(`notebooks/${name}.js`, root);
    script.onload = () => {
      const href = URL.createObjectURL(new Blob([window.courseNotebook]));
      Object.assign(document.createElement("a"), { href, download: name }).click();
    };
    document.head.append(script);
  }

  function onFileClick(event) {
    const link = event.target.closest("a[href$='.ipynb'][download], a[data-storage]");
    if (!link || link.protocol !== "file:") return;
    event.preventDefault();
    if (link.hasAttribute("download")) saveFromScript(link.pathname.split("/").pop());
    else note(link, "JupyterLite cannot start from a file. Use “make serve”, or the website.");
  }

  const answer = (request) =>
    new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });

  // The names of the files that JupyterLite has saved in this browser.
  async function savedFiles(storage) {
    if (!(await indexedDB.databases()).some(({ name }) => name === storage)) return [];
    const database = await answer(indexedDB.open(storage));
    try {
      return await answer(database.transaction("files").objectStore("files").getAllKeys());
    } finally {
      database.close();
    }
  }

  // A revised notebook has a new name. Work on an earlier one is offered beside it.
  async function offerEarlierCopies() {
    const links = [...document.querySelectorAll(".launch a[data-storage]")];
    const saved = links.length ? await savedFiles(links[0].dataset.storage).catch(() => []) : [];
    const stem = (file) => file.match(/^(.*)-[b-t]{6}\.ipynb$/)?.[1];
    for (const link of links) {
      const current = new URL(link.href).searchParams.get("path");
      const earlier = saved.filter((file) => file !== current && stem(file) === stem(current));
      const anchors = earlier.map((file) => {
        const href = new URL(`?path=${encodeURIComponent(file)}`, link.href);
        return Object.assign(document.createElement("a"), { href, textContent: file });
      });
      if (!anchors.length) continue;
      const sentence = "This notebook has been revised. Your work on an earlier version is kept:";
      note(link, sentence, ...anchors.flatMap((anchor) => [" ", anchor]));
    }
  }

  if (location.protocol === "file:") document.addEventListener("click", onFileClick);
  else document.addEventListener("DOMContentLoaded", offerEarlierCopies);
})();
