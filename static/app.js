// Conveniences over pages that work without them. A control declares its own key with data-key and data-help.

const all = (selector) => [...document.querySelectorAll(selector)];
const failure = document.getElementById("failure");
const keysOn = document.getElementById("keys-on");
const localTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
let queueScroll = 0;

function settle() {
  for (const time of all("time[datetime]")) {
    time.title = time.dateTime;
    time.textContent = localTime.format(new Date(time.dateTime));
  }
  for (const zone of all("input[name=tz]")) zone.value ||= localTime.resolvedOptions().timeZone;
  const rows = document.getElementById("rows");
  if (rows) rows.scrollTop = queueScroll;
  rows?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  const tab = document.querySelector(".tabs [aria-current]");
  if (tab) tab.parentElement.scrollLeft = tab.offsetLeft - tab.parentElement.offsetLeft - 120;
  if (document.querySelector(".notice.good, .told span")) sessionStorage.clear();
  editors().forEach(restoreDraft);
  all("textarea[data-line]").forEach(putCaretOnChange);
}

// What is typed in an editor outlives a stray key, the back button and an expired sign-in, until it is saved or cancelled.
const editors = () => all("textarea.mono:not([autocomplete=off])");
const draftKey = (box) => `${location.pathname} ${editors().indexOf(box)}`;

function restoreDraft(box) {
  const [original, typed] = JSON.parse(sessionStorage.getItem(draftKey(box)) ?? "[]");
  if (original === box.defaultValue) box.value = typed;
}

document.addEventListener("input", ({ target }) => {
  if (editors().includes(target)) sessionStorage.setItem(draftKey(target), JSON.stringify([target.defaultValue, target.value]));
});

function putCaretOnChange(box) {
  const text = box.value;
  const upToChange = text.split("\n").slice(0, Number(box.dataset.line) + 1).join("\n");
  box.value = upToChange;
  const height = box.scrollHeight;
  box.value = text;
  box.setSelectionRange(upToChange.length, upToChange.length);
  box.scrollTop = height > box.clientHeight ? height - box.clientHeight / 2 : 0;
}

async function copy(button) {
  const text = button.previousElementSibling;
  getSelection().selectAllChildren(text);
  await navigator.clipboard?.writeText(text.textContent);
  button.textContent = navigator.clipboard ? "Copied" : "Selected";
}

function showKeys(dialog) {
  const mainFirst = new Set([".bar", "main", ".queue", "body"].flatMap((part) => all(`${part} [data-key]:enabled, ${part} a[data-key]`)));
  const entries = [...mainFirst].flatMap(({ dataset }) => {
    const [term, help] = [document.createElement("dt"), document.createElement("dd")];
    term.appendChild(document.createElement("kbd")).textContent = dataset.key;
    help.textContent = dataset.help;
    return [term, help];
  });
  dialog.querySelector("dl").replaceChildren(...entries);
  dialog.showModal();
}

function whileTyping(event, field) {
  if (event.isComposing) return;
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    field.form?.querySelector("[data-submit]")?.click();
  } else if (event.key === "Escape" || (event.key === "Enter" && field.name === "comment" && !event.shiftKey)) {
    event.preventDefault();
    field.blur();
  }
}

document.addEventListener("keydown", (event) => {
  if (document.querySelector("dialog[open]")) return;
  if (event.target.matches("input:not([type=checkbox]), textarea, select")) return whileTyping(event, event.target);
  // No key acts while a page is on its way: it would decide on something not yet seen.
  if (!keysOn.checked || event.ctrlKey || event.metaKey || event.altKey || document.querySelector(".htmx-request:not([data-polls], #verdict)")) return;
  const control = all("[data-key]").find(({ dataset }) => dataset.key === event.key);
  if (!control || (event.repeat && !("repeats" in control.dataset))) return;
  event.preventDefault();
  if (!control.matches("textarea, input")) return control.click();
  control.closest("details")?.setAttribute("open", "");
  control.focus();
});

document.addEventListener("click", (event) => {
  const { dataset } = event.target.closest("button, a") ?? { dataset: {} };
  // The second half of a double click would land on the next proposal, or on the row that has moved up.
  if (event.detail > 1 && event.target.closest("button")?.form) return event.preventDefault();
  if (dataset.confirm && !confirm(dataset.confirm)) event.preventDefault();
  if ("discard" in dataset) sessionStorage.clear();
  if ("copy" in dataset) copy(event.target);
  if (dataset.open) showKeys(document.getElementById(dataset.open));
  if ("tick" in dataset) {
    const boxes = all(".tickable input");
    const checked = boxes.some((box) => !box.checked);
    for (const box of boxes) box.checked = checked;
  }
  if ("unfold" in dataset) {
    const open = all(".fold").some((fold) => !fold.open);
    for (const fold of all(".fold")) fold.open = open;
  }
  for (const menu of all(".menu[open]")) if (!menu.contains(event.target)) menu.open = false;
});

keysOn.checked = localStorage.getItem("keys") !== "off";
keysOn.addEventListener("change", () => localStorage.setItem("keys", keysOn.checked ? "on" : "off"));

function fail(message) {
  failure.textContent = message;
  failure.hidden = false;
}

// A refresh between pressing a button and letting go would swallow the click.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if ("polls" in detail.requestConfig.elt.dataset && document.querySelector("#page :active, .menu[open]")) detail.shouldSwap = false;
});
document.addEventListener("htmx:beforeSwap", () => (queueScroll = document.getElementById("rows")?.scrollTop ?? 0));
document.addEventListener("htmx:afterSettle", () => {
  failure.hidden = true;
  settle();
  document.getElementById("announcer").textContent = all("[data-announce]").reverse().map((part) => part.textContent).join(" ");
});
document.addEventListener("htmx:sendError", () => fail("The server did not answer. Check that it is running, then try again."));
document.addEventListener("htmx:responseError", ({ detail }) => {
  const page = new DOMParser().parseFromString(detail.xhr.responseText, "text/html");
  fail(page.querySelector("[data-announce]")?.textContent ?? "That did not work. Reload the page and try again.");
});

// Reloading the answer to a form would send the form again, and make another key.
for (const { dataset } of all("[data-reload-as]")) history.replaceState(null, "", dataset.reloadAs);
settle();
