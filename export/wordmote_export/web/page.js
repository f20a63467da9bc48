// Passes what the user does to page.py, in a worker, and shows the views that come back.
const $ = id => document.getElementById(id);

function built(node) {
  if (typeof node == "string") return node;
  const [tag, attributes, ...children] = node;
  const element = Object.assign(document.createElement(tag), attributes);
  element.append(...children.map(built));
  return element;
}

function show({ download, ...view }) {
  for (const id in view) $(id).replaceChildren(...view[id].map(built));
  if (view.report?.length) $("report").scrollIntoView({ block: "nearest" });
  if (!download) return;
  const href = URL.createObjectURL(new Blob([download[1]], { type: "application/octet-stream" }));
  built(["a", { href, download: download[0] }]).click();
}

// The worker starts once the files are stored, so that they are downloaded only once.
async function stored() {
  const { serviceWorker } = navigator;
  if (serviceWorker.controller) {
    serviceWorker.oncontrollerchange = () => show({ offline: ["Reload to get this page's new version."] });
    return;
  }
  const { installing, waiting, active } = await serviceWorker.register("offline.js");
  const service = installing ?? waiting ?? active;
  while (service.state != "activated") {
    if (service.state == "redundant") throw new Error("The files were not stored.");
    await new Promise(changed => service.onstatechange = changed);
  }
}

let worker, answered, queue = stored().then(
  () => show({ offline: ["This page now works offline. You can add it to your home screen."] }),
  () => show({ offline: ["This page could not be stored, so it does not work offline."] }),
);

// One request at a time. Keys that are typed meanwhile are answered together.
function ask(action, value) {
  queue = queue.then(() => new Promise((resolve, reject) => {
    if (action == "type" && $("text").value == answered) return resolve();
    if (action == "drop" || action == "choose") show({ report: ["Working. Thousands of rows can take minutes."] });
    document.body.ariaBusy = true;
    worker ??= new Worker("worker.js", { type: "module" });
    worker.onerror = error => reject(error.message ?? "A file is missing.");
    worker.onmessage = ({ data }) => data.error ? reject(data.error) : resolve(show(data));
    worker.postMessage([action, value, answered = $("text").value]);
  })).catch(error => show({ answer: [], report: [`That failed. ${error}`] }))
    .then(() => document.body.ariaBusy = false);
}

const drop = files => files.length && ask("drop", [...files]);
$("text").oninput = () => ask("type");
$("files").onchange = ({ target }) => { drop(target.files); target.value = ""; };
onclick = ({ target }) => {
  if (target.name == "pick") $("files").click();
  else if (target.tagName == "BUTTON") ask(target.name, target.value);
};
ondragover = ondrop = event => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  if (event.type == "drop") drop(event.dataTransfer.files);
};
ask("start");
