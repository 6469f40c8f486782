// A form sends only base names, so this adds each file's folder and modification time, and shows progress.

const form = document.getElementById("upload");
const status = document.getElementById("chosen");
const drop = form.querySelector(".drop");
const bar = form.querySelector("progress");
const submit = form.querySelector("button");
let chosen = [];
for (const part of form.querySelectorAll("[data-needs-script]")) part.hidden = false;

function choose(files) {
  chosen = files;
  const bytes = files.reduce((sum, { file }) => sum + file.size, 0);
  submit.disabled = files.length > Number(form.dataset.maxFiles) || bytes > Number(form.dataset.maxBytes);
  const size = bytes < 2 ** 20 ? `${Math.ceil(bytes / 1024)} KB` : `${(bytes / 2 ** 20).toFixed(1)} MB`;
  status.textContent = submit.disabled ? form.dataset.tooMuch : `${files.length.toLocaleString()} chosen, ${size} in all.`;
  const name = form.elements.name;
  if (name && !name.value && files.length) name.value = files[0].path.split("/")[0].replace(/^-+|^memory$|\.\w+$/g, "");
}

async function filesIn(entry) {
  if (entry.isFile) return [{ path: entry.fullPath.slice(1), file: await new Promise(entry.file.bind(entry)) }];
  const [reader, found] = [entry.createReader(), []];
  // A folder's entries come in batches, until an empty one.
  for (let batch; (batch = await new Promise(reader.readEntries.bind(reader))).length; ) {
    found.push(...(await Promise.all(batch.map(filesIn))));
  }
  return found.flat();
}

form.addEventListener("change", ({ target }) => {
  if (target.files) choose([...target.files].map((file) => ({ path: file.webkitRelativePath || file.name, file })));
});
drop.addEventListener("dragover", (event) => {
  event.preventDefault();
  drop.classList.add("over");
});
drop.addEventListener("dragleave", () => drop.classList.remove("over"));
drop.addEventListener("drop", async (event) => {
  event.preventDefault();
  drop.classList.remove("over");
  const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  choose((await Promise.all(entries.map(filesIn))).flat());
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const body = new FormData(form);
  body.delete("files");
  body.set("described", JSON.stringify(chosen.map(({ path, file }) => [path.toWellFormed(), file.lastModified / 1000])));
  for (const { file } of chosen) body.append("files", file, "file");

  const request = new XMLHttpRequest();
  request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
  request.onloadend = () => {
    if (request.status === 200) return location.assign(request.responseURL);
    status.textContent = request.response?.querySelector("[data-announce]")?.textContent ?? "The upload failed. Try again.";
    [bar.hidden, submit.disabled] = [true, false];
  };
  request.open("POST", location.href);
  request.responseType = "document";
  request.send(body);
  [bar.hidden, submit.disabled] = [false, true];
});
