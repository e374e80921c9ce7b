// Pyodide, off the page's thread. python.js starts this worker and sends it one request at a time.

const beside = (name) => new URL(name + location.search, import.meta.url);

// Pyodide could grow to 4 GB, and a phone would close the tab first. This way Python is refused.
const MEMORY_LIMIT = (navigator.deviceMemory >= 8 ? 2 : 1) * 2 ** 30;
const grow = WebAssembly.Memory.prototype.grow;
WebAssembly.Memory.prototype.grow = function (pages) {
  if (this.buffer.byteLength + pages * 2 ** 16 > MEMORY_LIMIT) throw new RangeError("no memory");
  return grow.call(this, pages);
};

// Downloads are counted as they arrive. A failure is reported from here, because Pyodide would
// only log it. A request with a checksum shows no progress, so the copy is checked instead.
const plainFetch = fetch;
const downloads = new Map();
let [received, lastReport] = [0, 0];

async function download(url) {
  const response = await plainFetch(url);
  if (!response.ok) throw new Error(`status ${response.status}`);
  const counter = new TransformStream({
    transform(chunk, stream) {
      stream.enqueue(chunk);
      received += chunk.length;
      if (Date.now() - lastReport < 100) return;
      lastReport = Date.now();
      postMessage({ type: "progress", received });
    },
  });
  const type = url.endsWith(".wasm") ? "application/wasm" : "application/octet-stream";
  const blob = await new Response(response.body.pipeThrough(counter)).blob();
  postMessage({ type: "progress", received });
  return blob.slice(0, blob.size, type);
}

// Begins a download, which Pyodide may ask for later.
function begin(url) {
  if (!downloads.has(url)) {
    downloads.set(url, download(url));
    downloads.get(url).catch((error) => failed(url, error));
  }
  return downloads.get(url);
}

function failed(url, error) {
  const file = new URL(url).pathname.split("/").pop();
  postMessage({ type: "failed", reason: `${file}: ${error.message}` });
}

async function countedFetch(address, options) {
  const url = String(address);
  const copy = URL.createObjectURL(await begin(url));
  try {
    return await plainFetch(copy, { integrity: options?.integrity });
  } catch (error) {
    failed(url, new Error("it arrived damaged"));
    throw error;
  } finally {
    URL.revokeObjectURL(copy);
  }
}

let pyodide, session, lock;
const canonical = (name) => name.toLowerCase().replaceAll("_", "-");

async function start({ packages, wheel }) {
  globalThis.fetch = countedFetch;
  const read = async (url, as) => (await fetch(url))[as]();
  const own = Promise.all([read(wheel, "arrayBuffer"), read(beside("page_session.py"), "text")]);
  const setting = await (await plainFetch(beside("runtime.json"), { cache: "no-cache" })).json();
  const indexURL = new URL(setting.address, import.meta.url).href;

  // Everything is asked for at once: left alone, Pyodide would fetch the runtime first.
  for (const file of ["pyodide.asm.wasm", "python_stdlib.zip"]) begin(indexURL + file);
  const loader = import(`${indexURL}pyodide.mjs`);
  lock = (await read(`${indexURL}pyodide-lock.json`, "json")).packages;
  const wanted = new Set(packages);
  for (const name of wanted) {
    begin(indexURL + lock[name].file_name);
    for (const other of lock[name].depends) wanted.add(canonical(other));
  }
  pyodide = await (await loader).loadPyodide({ indexURL, packages, stdout() {}, stderr() {} });
  const [archive, code] = await own;
  globalThis.fetch = plainFetch;
  downloads.clear();
  postMessage({ type: "downloaded" });

  pyodide.setStdin({ error: true });
  const extractDir = pyodide.runPython("__import__('site').getsitepackages()[0]");
  pyodide.unpackArchive(archive, "wheel", { extractDir });
  pyodide.FS.writeFile(`${extractDir}/page_session.py`, code);
  session = pyodide.pyimport("page_session");
  return {};
}

function send(kind, content) {
  postMessage({ type: "output", kind, content: kind === "image" ? content.toJs() : content });
}

function run({ cell, after, source, explorer }) {
  const proxy = session.run(cell, after, source, explorer, send);
  const ending = proxy.toJs({ dict_converter: Object.fromEntries });
  proxy.destroy();
  // A missing module may be in a package that this page did not load.
  const module = ending.missing?.split(".")[0];
  const loaded = Object.keys(pyodide.loadedPackages).map(canonical);
  ending.needs = Object.keys(lock).find(
    (name) => lock[name].imports.includes(module) && !loaded.includes(name),
  );
  return ending;
}

onmessage = async ({ data }) => {
  try {
    postMessage({ type: "done", ending: await { start, run }[data.type](data) });
  } catch (error) {
    postMessage({ type: "failed", reason: String(error.message ?? error).slice(0, 300) });
  }
};
