// The explorer's picture, drawn by Cytoscape.js. Captions are painted, so they are never markup.
const token = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
const LONGEST_CAPTION = 36;
const LONGEST_WORD = 14; // A line breaks only at a space, so a long id would run into its neighbours.
const FEW_LINKS = 30; // Up to so many, each is labelled.
const CLOSEST_FIT = 1.3;
const FULL_RING = 16;
const NODE_ROOM = 150; // The side of the square that a node has to itself, on average.

export const wordsOf = (type) => type.toLowerCase().replaceAll("_", " ");

const STYLE = Object.entries({
  node: {
    "background-color": "data(color)", "border-color": token("--edge"), "border-width": 1,
    width: 24, height: 24, label: "data(caption)", color: token("--ink"), "font-size": 13,
    "font-family": "system-ui, sans-serif", "text-valign": "bottom", "text-margin-y": 4,
    "text-wrap": "wrap", "text-max-width": 100, "min-zoomed-font-size": 7,
    "text-outline-color": token("--wash"), "text-outline-width": 2,
  },
  "node[label = 'Family']": { shape: "diamond", "font-weight": 600, "font-size": 14 },
  "node[color = 'transparent']": { "background-opacity": 0, "border-style": "dashed" },
  "node[photo]": {
    shape: "round-rectangle", width: 60, height: 80, "background-color": token("--paper"),
    "background-image": "data(photo)", "background-fit": "contain", "border-color": token("--line"),
  },
  edge: {
    width: 1.5, "line-color": "data(color)", "curve-style": "bezier", "arrow-scale": 0.8,
    "target-arrow-shape": "triangle", "target-arrow-color": "data(color)",
  },
  "edge[type = 'SIMILAR_TO']": { "target-arrow-shape": "none", "line-style": "dashed" },
  "edge.labelled, edge.lit": {
    label: "data(caption)", "font-size": 11, color: token("--muted"), "text-rotation": "autorotate",
    "text-outline-color": token("--wash"), "text-outline-width": 3, "min-zoomed-font-size": 7,
  },
  "edge.lit": { width: 3 },
  "node.chosen": { "border-color": token("--accent"), "border-width": 3 },
  ".faded": { opacity: 0.2 },
}).map(([selector, style]) => ({ selector, style }));

export class Canvas {
  constructor(container, { onChoose, onExpand }) {
    this.cy = cytoscape({ container, style: STYLE, minZoom: 0.1, maxZoom: 3, autounselectify: true });
    this.cy.on("tap", "node", ({ target }) => onChoose(target.id()));
    this.cy.on("dbltap", "node", ({ target }) => onExpand(target.id()));
    this.cy.on("tap", ({ target }) => target === this.cy && this.light([]));
    // Only the width counts: a phone's height changes whenever its address bar slides away.
    let width = container.clientWidth;
    new ResizeObserver(() => {
      if (width !== container.clientWidth) this.fit();
      width = container.clientWidth;
    }).observe(container);
  }

  // New nodes start on a spiral around `origin`, so the same question gives the same picture.
  add(nodes, links, origin) {
    const { x, y } = origin ? this.cy.getElementById(origin).position() : { x: 0, y: 0 };
    this.cy.add(nodes.map(({ key, label, caption, color, photo }, n) => ({
      data: { id: key, label, color, caption: shortened(caption), ...(photo && { photo }) },
      position: { x: x + 70 * Math.sqrt(n + 1) * Math.cos(2.4 * n), y: y + 70 * Math.sqrt(n + 1) * Math.sin(2.4 * n) },
    })));
    this.cy.add(links.map(({ key, type, source, target, color }) => ({
      data: { id: `link ${key}`, type, source, target, color, caption: wordsOf(type) },
    })));
    this.cy.edges().toggleClass("labelled", this.cy.edges().length <= FEW_LINKS);
  }

  arrange() {
    const hub = this.cy.nodes().max((node) => node.degree()).ele;
    if (this.cy.nodes().length > 2 && hub.neighborhood("node").length === this.cy.nodes().length - 1) {
      return this.#arrangeAround(hub);
    }
    // A box of the canvas's own shape, with room for each node, wastes none of it.
    const shape = this.cy.width() / this.cy.height();
    const h = NODE_ROOM * Math.sqrt(this.cy.nodes().length / shape);
    const forces = { name: "cose", randomize: false, idealEdgeLength: 90, nodeRepulsion: 100000, nodeOverlap: 20, boundingBox: { x1: 0, y1: 0, w: h * shape, h } };
    const grid = { name: "grid", condense: true, avoidOverlapPadding: 24 };
    this.cy.layout({ ...(this.cy.edges().length ? forces : grid), nodeDimensionsIncludeLabels: true, animate: false }).run();
    this.fit();
  }

  // A star is an oval of the canvas's shape. A crowded one has two.
  #arrangeAround(hub) {
    const others = this.cy.nodes().not(hub);
    const [crowded, stretch] = [others.length > FULL_RING, Math.sqrt(this.cy.width() / this.cy.height())];
    const radius = Math.max(190, (crowded ? 12 : 20) * others.length);
    hub.position({ x: 0, y: 0 });
    others.forEach((node, n) => {
      const [angle, far] = [(2 * Math.PI * n) / others.length, crowded && n % 2 ? 0.7 * radius : radius];
      node.position({ x: far * stretch * Math.cos(angle), y: (far / stretch) * Math.sin(angle) });
    });
    this.fit();
  }

  // Each path gets a lane that leads away from `root`: to the right, or on a phone downwards.
  arrangePaths(root, paths) {
    const placed = new Set([root]);
    const wide = this.cy.width() > this.cy.height();
    const place = (key, step, lane) =>
      this.cy.getElementById(key).position(wide ? { x: 180 * step, y: 130 * lane } : { x: 115 * lane, y: 165 * step });
    let lanes = 0;
    for (const path of [...paths, ...this.cy.nodes().map((node) => [node.id()])]) {
      const steps = (path.at(-1) === root ? path.toReversed() : path).filter((key) => key !== root);
      const fresh = steps.filter((key) => !placed.has(key));
      for (const key of fresh) place(key, steps.indexOf(key) + 1, lanes);
      for (const key of fresh) placed.add(key);
      if (fresh.length) lanes += 1;
    }
    place(root, -0.3, (lanes - 1) / 2);
    this.fit();
  }

  // Each family is a flower of its values, and the largest come first.
  arrangeFamilies() {
    const members = (family) => family.incomers("node").sort((a, b) => a.data("color").localeCompare(b.data("color")));
    const radius = (family) => 60 + 9 * members(family).length;
    const families = this.cy.nodes("[label = 'Family']").sort((a, b) => radius(b) - radius(a));
    const area = families.reduce((sum, family) => sum + (2 * radius(family) + 90) ** 2, 0);
    const width = 1.1 * Math.sqrt((area * this.cy.width()) / this.cy.height());
    let [left, top, height] = [0, 0, 0];
    families.forEach((family) => {
      const side = 2 * radius(family) + 90;
      if (left && left + side > width) [left, top, height] = [0, top + height, 0];
      height = Math.max(height, side);
      const [x, y] = [left + side / 2, top + height / 2];
      family.position({ x, y });
      members(family).forEach((value, n, all) => {
        const angle = (2 * Math.PI * n) / all.length - Math.PI / 2;
        value.position({ x: x + radius(family) * Math.cos(angle), y: y + radius(family) * Math.sin(angle) });
      });
      left += side;
    });
    this.cy.nodes("[label = 'AttributeValue']").style({ width: 40, height: 40, "font-size": 16 });
    families.style({ "font-size": 20, "text-valign": "center", "text-margin-y": 0, "background-opacity": 0, "border-width": 0 });
    this.cy.edges().removeClass("labelled").style({ "line-color": token("--edge"), "line-opacity": 0.35, "target-arrow-shape": "none" });
    this.fit();
  }

  fit() {
    this.cy.resize().fit(undefined, 28);
    if (this.cy.zoom() > CLOSEST_FIT) this.cy.zoom(CLOSEST_FIT).center();
  }

  zoom(factor) {
    const renderedPosition = { x: this.cy.width() / 2, y: this.cy.height() / 2 };
    this.cy.zoom({ level: this.cy.zoom() * factor, renderedPosition });
  }

  mark(key) {
    this.cy.nodes().removeClass("chosen");
    this.cy.getElementById(key).addClass("chosen");
  }

  // Fade all but these nodes and links. With none, fade nothing.
  light(nodes, links = []) {
    const lit = new Set([...nodes, ...links.map((key) => `link ${key}`)]);
    this.cy.elements().forEach((element) => {
      element.toggleClass("lit", lit.has(element.id()));
      element.toggleClass("faded", lit.size > 0 && !lit.has(element.id()));
    });
  }
}

function shortened(text) {
  const cut = (part, most) => (part.length > most ? `${part.slice(0, most - 1)}…` : part);
  return cut(text, text.includes(" ") ? LONGEST_CAPTION : LONGEST_WORD);
}
