// Pyodide, off the page's thread. python.js starts this worker and sends it one request at a time.

const beside = (name) => new URL(name + location.search, import.meta.url);

// Pyodide could grow to 4 GB, and a phone would close the tab first. This way Python is refused.
const MEMORY_LIMIT = (navigator.deviceMemory >= 8 ? 2 : 1) * 2 ** 30;
const grow = WebAssembly.Memory.prototype.grow;
WebAssembly.Memory.prototype.grow = function (pages) {
  if (this.buffer.byteLength + pages * 2 ** 16 > MEMORY_LIMIT) throw new RangeError("no memory");
  return grow.call(this, pages);
};

// The page answers this by ending the worker.
function fail(error) {
  postMessage({ type: "failed", reason: String(error?.message ?? error).slice(0, 200) });
  return error;
}

let [received, lastReport] = [0, 0];
const report = () => postMessage({ type: "progress", received });
const plainFetch = fetch;

// A whole file as a response, counted as it arrives. Pyodide would only log a failure, so that is
// reported from here. A request with a checksum shows no progress, so the copy is checked instead.
async function download(url, sha256) {
  const counter = new TransformStream({
    transform(chunk, stream) {
      stream.enqueue(chunk);
      received += chunk.length;
      if (Date.now() - lastReport < 100) return;
      lastReport = Date.now();
      report();
    },
    flush: report,
  });
  try {
    const response = await plainFetch(url);
    if (!response.ok) throw new Error(`status ${response.status}`);
    const type = url.endsWith(".wasm") ? "application/wasm" : "application/octet-stream";
    const whole = new Response(response.body.pipeThrough(counter), {
      headers: { "Content-Type": type },
    });
    const copy = URL.createObjectURL(await whole.blob());
    const bytes = sha256?.match(/../g).map((pair) => parseInt(pair, 16));
    const integrity = bytes && `sha256-${btoa(String.fromCharCode(...bytes))}`;
    return await plainFetch(copy, { integrity })
      .catch(() => Promise.reject(new Error("it arrived damaged")))
      .finally(() => URL.revokeObjectURL(copy));
  } catch (error) {
    const file = new URL(url).pathname.split("/").pop();
    throw fail(new Error(`${file}: ${error.message}`));
  }
}

// Nor does Pyodide report a runtime that is not WebAssembly, such as a network's sign-in page.
const instantiate = WebAssembly.instantiateStreaming;
WebAssembly.instantiateStreaming = (...given) => instantiate(...given).catch(fail);

let session, lock, loaded;

async function start({ packages, wheels: own }) {
  const downloads = new Map();
  const get = (url, sha256) => {
    if (!downloads.has(url)) downloads.set(url, download(url, sha256));
    return downloads.get(url);
  };
  const read = async (as, url, sha256) => (await get(String(url), sha256)).clone()[as]();
  const wheels = own.map((url) => read("arrayBuffer", url));
  const code = read("text", beside("page_session.py"));
  const setting = await (await plainFetch(beside("runtime.json"), { cache: "no-cache" })).json();
  const indexURL = new URL(setting.address, import.meta.url).href;

  // Everything is asked for at once, and Pyodide starts while the packages are on their way.
  for (const file of ["pyodide.asm.wasm", "python_stdlib.zip"]) get(indexURL + file);
  const [{ loadPyodide }, lockFile] = await Promise.all([
    import(`${indexURL}pyodide.mjs`),
    read("json", `${indexURL}pyodide-lock.json`),
  ]);
  globalThis.fetch = async (url) => (await get(String(url))).clone();
  const runtime = loadPyodide({ indexURL, stdout() {}, stderr() {} });
  lock = lockFile.packages;
  loaded = new Set(packages);
  const libraries = [];
  for (const name of loaded) {
    const { file_name, sha256, depends, install_dir } = lock[name];
    if (install_dir === "site") wheels.push(read("arrayBuffer", indexURL + file_name, sha256));
    else libraries.push(name);
    for (const other of depends) loaded.add(other.toLowerCase().replaceAll("_", "-"));
  }
  const arrived = Promise.all(downloads.values()).then(() => postMessage({ type: "downloaded" }));
  const pyodide = await runtime;
  globalThis.fetch = plainFetch;
  await pyodide.loadPackage(libraries);

  // loadPackage would link all of a wheel's compiled modules, of which SciPy has over a hundred.
  // A wheel that is only unpacked has them linked as they are imported.
  const extractDir = pyodide.runPython("__import__('site').getsitepackages()[0]");
  for (const archive of wheels) pyodide.unpackArchive(await archive, "wheel", { extractDir });
  pyodide.FS.writeFile(`${extractDir}/page_session.py`, await code);
  await arrived;
  pyodide.setStdin({ error: true });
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
  ending.needs = Object.keys(lock).find(
    (name) => lock[name].imports.includes(module) && !loaded.has(name),
  );
  return ending;
}

onmessage = async ({ data }) => {
  try {
    postMessage({ type: "done", ending: await { start, run }[data.type](data) });
  } catch (error) {
    fail(error);
  }
};
onunhandledrejection = (event) => {
  event.preventDefault();
  if (!session) fail(event.reason);
};
