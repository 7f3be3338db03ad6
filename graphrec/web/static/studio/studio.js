// What the studio's pages do beyond forms and links.
const POLL_MS = 1000;
const TYPING_MS = 200;
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const parse = (html) => new DOMParser().parseFromString(html, "text/html");

function showLocalTimes(root) {
  const format = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
  for (const time of all("time", root)) time.textContent = format.format(new Date(time.dateTime));
}

// While a job runs, the [data-live] parts are redrawn. A job's own page is redrawn whole once its
// state changes; no other is, since it may hold a form that is half filled in.
function watch(watched) {
  const poll = async () => {
    const response = document.hidden ? null : await fetch(location.href).catch(() => null);
    if (response && response.status < 500) {
      const fresh = parse(await response.text());
      const state = fresh.getElementById(watched.id)?.dataset.watch;
      if (!watched.matches("[data-live]") && state !== watched.dataset.watch) return location.reload();
      showLocalTimes(fresh);
      for (const part of all("[data-live]")) {
        const next = fresh.getElementById(part.id);
        if (next && !next.isEqualNode(part)) part.replaceWith(next);
      }
      if (!state) return;
    }
    setTimeout(poll, POLL_MS);
  };
  if (watched.dataset.watch) setTimeout(poll, POLL_MS);
}

function uploadWithProgress(form) {
  const [problem, bar, input] = [".problem", "progress", "[type=file]"].map((s) => form.querySelector(s));
  const settle = (busy, message = "") => {
    Object.assign(problem, { textContent: message, hidden: !message });
    bar.hidden = !busy;
    for (const button of all("button", form)) button.disabled = busy;
  };
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const { mostBytes, mostFiles } = input.dataset;
    const files = [...input.files];
    if (files.length > mostFiles || files.reduce((sum, file) => sum + file.size, 0) > mostBytes) {
      return settle(false, `An upload may hold ${mostFiles} files and ${mostBytes / 2 ** 20} MiB. Send them in parts.`);
    }
    const request = new XMLHttpRequest(); // fetch tells nothing of an upload's progress.
    request.upload.onprogress = ({ loaded, total }) => Object.assign(bar, { max: total, value: loaded });
    request.onerror = () => settle(false, "The upload was cut off. Try again.");
    request.onload = () => {
      if (request.status < 400) return location.assign(request.responseURL);
      const told = parse(request.responseText).querySelector(".problem, .empty h1 + p");
      settle(false, told?.textContent || `The server refused the upload (${request.status}).`);
    };
    request.open("POST", form.action);
    request.send(new FormData(form, event.submitter));
    settle(true);
  });
}

function suggestItems() {
  const list = Object.assign(document.createElement("datalist"), { id: "item-suggestions" });
  document.body.append(list);
  let timer;
  document.addEventListener("input", ({ target }) => {
    if (target.list !== list || target.value.length < 2) return;
    clearTimeout(timer);
    timer = setTimeout(async () => {
      const search = target.value;
      const response = await fetch(`/studio/items/suggestions?${new URLSearchParams({ search })}`);
      if (!response.ok || response.redirected || target.value !== search) return;
      const found = Object.entries(await response.json());
      list.replaceChildren(...found.map(([id, title]) => new Option(title, id)));
    }, TYPING_MS);
  });
}

// A list of fields always ends with an empty one.
function grow(fields) {
  fields.addEventListener("input", () => {
    if (!fields.lastElementChild.querySelector("input").value) return;
    const field = fields.lastElementChild.cloneNode(true);
    const [label, input] = [field.querySelector("label"), field.querySelector("input")];
    const renumber = (text) => text.replace(/\d+$/, fields.children.length + 1);
    label.textContent = renumber(label.textContent);
    label.htmlFor = input.id = renumber(input.id);
    input.value = "";
    fields.append(field);
  });
}

function copyOnClick(button) {
  button.addEventListener("click", async () => {
    const source = document.getElementById(button.dataset.copy);
    getSelection().selectAllChildren(source);
    try {
      await navigator.clipboard.writeText(source.textContent);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected: press Ctrl+C"; // Plain HTTP has no clipboard.
    }
  });
}

showLocalTimes(document);
suggestItems();
all("[data-watch]").forEach(watch);
all("[data-upload]").forEach(uploadWithProgress);
all("[data-grows]").forEach(grow);
all("[data-copy]").forEach(copyOnClick);
for (const current of all(".menu [aria-current], .tabs [aria-current]")) {
  const strip = current.parentElement;
  strip.scrollLeft = current.offsetLeft - (strip.clientWidth - current.offsetWidth) / 2;
}
// A reload must not post the form again, and make a second key.
if (document.querySelector("[data-shown-once]")) history.replaceState(null, "", location.href);
