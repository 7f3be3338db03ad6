// Comforts only: every page works without this.

const csrf = document.querySelector("meta[name=csrf]").content;

// Posts a form and shows the answer in place, so that the page keeps its scroll and focus.
async function submitInPlace(form, submitter) {
  const body = new URLSearchParams(new FormData(form, submitter));
  const response = await fetch(form.action, { method: "POST", body });
  if (response.redirected && new URL(response.url).pathname !== location.pathname) {
    return location.assign(response.url);
  }
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const focused = document.activeElement.id;
  for (const id of ["main", "flash", "cart-link"]) {
    document.getElementById(id).replaceChildren(...fresh.getElementById(id).childNodes);
  }
  (document.getElementById(focused) ?? document.getElementById("main")).focus({ preventScroll: true });
}

function sayOffline() {
  const message = Object.assign(document.createElement("p"), { className: "flash" });
  message.textContent = "The shop did not answer. Please try again.";
  document.getElementById("flash").replaceChildren(message);
}

let posted = Promise.resolve();

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!("inline" in form.dataset)) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  // One at a time, or an older answer could replace a newer one.
  posted = posted
    .then(() => submitInPlace(form, event.submitter))
    .catch(sayOffline)
    .finally(() => (form.ariaBusy = null));
});

document.addEventListener("change", ({ target: { form } }) => {
  if (form && "onChange" in form.dataset) form.requestSubmit();
});

document.addEventListener("click", ({ target }) => {
  const menu = document.querySelector(".filters [open]");
  if (menu && !menu.contains(target)) menu.open = false;
});

document.addEventListener("keydown", ({ key }) => {
  const menu = document.querySelector(".filters [open]");
  if (menu && key === "Escape") {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});

// A view counts once a person can see the page, not while it loads in a tab behind.
function reportView() {
  const item = document.querySelector("[data-viewed]")?.dataset.viewed;
  if (item === undefined) return;
  if (document.hidden) return document.addEventListener("visibilitychange", reportView, { once: true });
  navigator.sendBeacon("/item/viewed", new URLSearchParams({ item, csrf }));
}

reportView();
