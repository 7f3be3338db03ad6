// "Complete the look" on a shop's own product page. docs/studio.md lists the data attributes.
// Whatever goes wrong, the page stays as it was.
(() => {
  "use strict";
  const script = document.currentScript;
  if (!script) return;
  const options = script.dataset;
  const server = new URL("..", script.src);
  const PATIENCE_MS = 8000;

  const STYLE = `
    :host { display: block; container-type: inline-size; }
    h2 { font-size: 1.25em; font-weight: 600; margin: 0 0 .75em; }
    ul { list-style: none; margin: 0; padding: 0; display: grid; gap: 1em;
         grid-template-columns: repeat(auto-fill, minmax(min(var(--graphrec-width, 9em), 45%), 1fr)); }
    .look + .look { margin-top: 1.75em; }
    a { color: inherit; text-decoration: none; display: block; }
    a[href]:hover .name { text-decoration: underline; }
    .photo { display: block; width: 100%; aspect-ratio: 3 / 4; object-fit: contain;
             background: var(--graphrec-backdrop, #f4f2ee); border-radius: var(--graphrec-radius, 4px); }
    .name, .price { display: block; font-size: .9em; overflow-wrap: anywhere; }
    .name { margin-top: .5em; }
    .price { font-weight: 600; }
    .reason { font-size: .85em; margin: .6em 0 0; }
    .reason::first-letter { text-transform: uppercase; }
  `;

  function element(tag, part, text) {
    const made = document.createElement(tag);
    made.className = part;
    made.setAttribute("part", part);
    if (text) made.textContent = text;
    return made;
  }

  // A catalogue's `url` could be javascript:.
  function webAddress(text, base) {
    try {
      const url = new URL(text, base);
      return text && /^https?:$/.test(url.protocol) ? url.href : null;
    } catch {
      return null;
    }
  }

  function price({ price, currency }) {
    if (price == null) return "";
    try {
      const locale = document.documentElement.lang || undefined;
      return new Intl.NumberFormat(locale, { style: "currency", currency }).format(price);
    } catch {
      return `${price.toFixed(2)} ${currency ?? ""}`.trim();
    }
  }

  function piece(item) {
    const link = element("a", "link");
    const patterned = options.link?.replaceAll("{id}", encodeURIComponent(item.id));
    const address = webAddress(patterned ?? item.url, document.baseURI);
    if (address) link.href = address;

    const source = webAddress(item.thumbnail, server);
    const photo = element(source ? "img" : "span", "photo");
    if (source) {
      Object.assign(photo, { alt: "", loading: "lazy", src: source });
      photo.addEventListener("error", () => photo.replaceWith(element("span", "photo")));
    }
    const name = item.title || item.category?.split(">").pop().trim() || item.id;
    link.append(photo, element("span", "name", name), element("span", "price", price(item)));
    const entry = element("li", "piece");
    entry.append(link);
    return entry;
  }

  function look({ items, reasons }) {
    const section = element("div", "look");
    const pieces = element("ul", "pieces");
    pieces.append(...items.map(piece));
    section.append(pieces);
    if (reasons?.length && options.reasons !== "false") {
      section.append(element("p", "reason", reasons[0]));
    }
    return section;
  }

  async function fetchLooks() {
    const question = { given: [options.item], k: Number(options.looks) || 1 };
    if (options.budget) question.budget = Number(options.budget);
    const response = await fetch(new URL("v1/looks", server), {
      method: "POST",
      headers: { Authorization: `Bearer ${options.key}`, "Content-Type": "application/json" },
      body: JSON.stringify(question),
      credentials: "omit",
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    // data-item may be a product's handle, so only the server knows the id of the page's own item.
    const { results, given } = await response.json();
    return results
      .map(({ items, reasons }) => ({ items: items.filter(({ id }) => !given.includes(id)), reasons }))
      .filter(({ items }) => items.length);
  }

  async function show() {
    if (!options.key || !options.item) throw new Error("data-key and data-item are required");
    const looks = await fetchLooks();
    if (!looks.length) return;
    if (document.readyState === "loading") {
      await new Promise((ready) => document.addEventListener("DOMContentLoaded", ready));
    }
    const host = document.createElement("graphrec-looks");
    const shadow = host.attachShadow({ mode: "open" });
    // Unlike a style element, a constructed sheet needs no leave from the page's security policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    shadow.adoptedStyleSheets = [sheet];
    const heading = options.heading ?? "Complete the look";
    if (heading) shadow.append(element("h2", "heading", heading));
    shadow.append(...looks.map(look));
    if (options.target) document.querySelector(options.target).append(host);
    else script.after(host);
  }

  show().then(
    () => (script.dataset.state = "done"),
    (error) => {
      script.dataset.state = "failed";
      console.debug(`graphrec: no looks are shown, as ${error.message}`);
    },
  );
})();
