// The explorer's state, and the lists that do by keyboard all that the canvas does by pointer.
import { Canvas, wordsOf } from "./canvas.js";

const MOST_NODES = 400; // Beyond this, a layout takes seconds and tells nothing.
const PAGES = { Item: "/studio/item?id=", Outfit: "/studio/looks?search=", User: "/studio/preview?user=" };
const byId = (id) => document.getElementById(id);
const [nodes, links, steps] = [new Map(), new Map(), new Map()]; // Steps: null once all is shown.
const canvas = new Canvas(byId("canvas"), { onChoose: choose, onExpand: expand });
let chosen;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children); // Strings become text nodes.
  return made;
}

const kindOf = ({ label, properties }) =>
  ({ AttributeValue: wordsOf(properties.kind ?? ""), Outfit: "look" })[label] ?? wordsOf(label);

function entry(node, aside) {
  const mark = node.photo ? element("img", { src: node.photo, alt: "" }) : element("span", { className: `dot ${node.label.toLowerCase()}` });
  if (!node.photo) mark.style.background = node.color;
  const onclick = () => {
    choose(node.key);
    byId("chosen").focus();
  };
  const button = element("button", { onclick }, mark, node.caption, element("span", { className: "hint" }, aside));
  return element("li", {}, button);
}

function add(scene, origin) {
  const newNodes = scene.nodes.filter(({ key }) => !nodes.has(key));
  const newLinks = scene.links.filter(({ key }) => !links.has(key));
  for (const node of newNodes) nodes.set(node.key, node);
  for (const link of newLinks) links.set(link.key, link);
  byId("nodes").append(...newNodes.map((node) => entry(node, kindOf(node))));
  canvas.add(newNodes, newLinks, origin);
  const more = scene.more && !origin ? " There was more than fits." : "";
  byId("told").textContent = `Nodes: ${nodes.size}. Links: ${links.size}.${more}`;
}

function choose(key) {
  const node = nodes.get((chosen = key));
  const own = [...links.values()].filter(({ source, target }) => source === key || target === key);
  const facts = Object.entries({ type: kindOf(node), ...node.properties }).filter(([name]) => name !== "kind");
  byId("caption").textContent = node.caption;
  byId("properties").replaceChildren(...facts.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, String(value))]));
  byId("links").replaceChildren(...own.map(({ type, source, target }) =>
    source === key ? entry(nodes.get(target), `${wordsOf(type)} →`) : entry(nodes.get(source), `← ${wordsOf(type)}`)));
  const [step, page] = [steps.get(key), PAGES[node.label]];
  Object.assign(byId("expand"), { disabled: step === null, textContent: step === null ? "All shown" : step ? "Expand more" : "Expand" });
  Object.assign(byId("open"), { hidden: !page, href: page ? page + encodeURIComponent(node.properties.id) : "" });
  byId("chosen").hidden = false;
  byId("chosen").parentElement.scrollTop = 0;
  canvas.mark(key);
}

async function expand(key) {
  if (steps.get(key) === null) return;
  if (nodes.size >= MOST_NODES) {
    byId("told").textContent = "The picture is full. Search again to start afresh.";
    return;
  }
  const step = steps.get(key) ?? 0;
  byId("told").textContent = "Fetching its neighbours…";
  const response = await fetch(`/studio/explorer/neighbours?${new URLSearchParams({ key, step })}`).catch(() => null);
  if (!response?.ok || response.redirected) {
    byId("told").textContent = "Its neighbours could not be fetched. Reload the page.";
    return;
  }
  const scene = await response.json();
  steps.set(key, scene.more ? step + 1 : null);
  add(scene, key);
  canvas.light([]);
  canvas.arrange();
  if (!scene.more && document.activeElement === byId("expand")) byId("chosen").focus();
  choose(key);
}

function listTrail(trail) {
  const button = element("button", { ariaPressed: "false" }, trail.text[0].toUpperCase() + trail.text.slice(1));
  button.onclick = () => {
    const lit = button.ariaPressed !== "true";
    for (const other of byId("trails").querySelectorAll("button")) other.ariaPressed = String(lit && other === button);
    canvas.light(lit ? trail.nodes : [], lit ? trail.links : []);
    byId("told").textContent = lit ? trail.nodes.map((key) => nodes.get(key).caption).join(" – ") : "";
  };
  byId("trails").append(element("li", {}, button));
}

const { ask, scene: text } = byId("explorer").dataset;
const scene = JSON.parse(text);
add(scene);
if (ask === "color_map") canvas.arrangeFamilies();
else if (ask === "reasons") canvas.arrangePaths(scene.nodes[0].key, scene.trails.map((trail) => trail.nodes));
else canvas.arrange();
scene.trails.forEach(listTrail);
byId("expand").onclick = () => expand(chosen);
for (const button of document.querySelectorAll("[data-zoom]")) {
  button.onclick = () => (button.dataset.zoom === "fit" ? canvas.fit() : canvas.zoom(Number(button.dataset.zoom)));
}
if (ask === "search" && nodes.size === 1) expand(scene.nodes[0].key);
