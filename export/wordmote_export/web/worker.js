// Runs page.py in Pyodide, away from the page's own thread.
import createPyodideModule from "./pyodide.asm.js";
import { loadPyodide } from "./pyodide.js";

const KEPT = `/wordmote${location.pathname}`;  // also names its database, which no other page shares

const started = (async () => {
  const [pyodide, packages] = await Promise.all([
    loadPyodide({ indexURL: new URL(".", location).href, createPyodideModule }),
    fetch("wordmote-packages.zip").then(response => response.arrayBuffer()),
  ]);
  const { FS } = pyodide, sync = load => new Promise(done => FS.syncfs(load, done));
  pyodide.unpackArchive(packages, "zip");
  FS.mkdirTree(KEPT);
  FS.mount(FS.filesystems.IDBFS, {}, KEPT);
  await sync(true);
  return { pyodide, sync, page: pyodide.pyimport("page").Page(KEPT) };
})();

const read = async file => [file.name, new Uint8Array(await file.arrayBuffer())];

onmessage = async ({ data: [action, value, text] }) => {
  try {
    const { pyodide, sync, page } = await started;
    const given = action == "drop" ? pyodide.toPy(await Promise.all(value.map(read))) : value;
    const view = page.handle(action, given, text), reply = view.toJs();
    view.destroy();
    given?.destroy?.();
    if (reply.about && await sync(false)) reply.offline = ["This browser can't keep a bundle, so save yours."];
    postMessage(reply);
  } catch (error) {
    console.error(error);
    postMessage({ error: String(error).trim().split("\n").at(-1) });
  }
};
