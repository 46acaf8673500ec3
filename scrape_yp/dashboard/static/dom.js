// Every node on the page is made here, from strings that stay text. Nothing is parsed as markup.

export const $ = (id) => document.getElementById(id);
export const number = (value) => Math.round(value).toLocaleString("en-US");
export const soft = (text) => h("p", { className: "soft" }, text);

export function h(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

const drawn = new WeakMap();

// Redraws only when `data` has changed, so that focus, selections and open details are kept.
export function draw(node, data, render) {
  const key = JSON.stringify(data);
  if (drawn.get(node) === key) return;
  drawn.set(node, key);
  node.replaceChildren(...[render(data)].flat().filter(Boolean));
}

export function table(headings, rows) {
  const head = h("tr", {}, headings.map((text) => h("th", { scope: "col" }, text)));
  const body = rows.map((cells) => h("tr", {}, cells.map((cell) => h("td", {}, cell))));
  return h("div", { className: "scroll" }, h("table", {}, h("thead", {}, head), h("tbody", {}, body)));
}

export function meter(share) {
  const bar = h("div");
  bar.style.width = `${Math.min(share, 1) * 100}%`;
  return h("div", { className: "meter" }, bar);
}

export function link(url, text) {
  if (!/^https?:\/\//.test(url ?? "")) return text;
  return h("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, text);
}

export async function ask(path, body) {
  const post = { method: "POST", body: JSON.stringify(body) };
  const response = await fetch(path, body && post).catch(() => null);
  if (!response) throw new Error("The dashboard is not answering. Is it still running?");
  const answer = await response.json().catch(() => ({ error: `HTTP ${response.status}` }));
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

// Shows in `node` what the server has to tell about `work`, or why it failed.
export async function report(node, waiting, work) {
  node.replaceChildren(soft(waiting));
  try {
    node.replaceChildren(...(await work()).told.map((line) => h("p", {}, line)));
  } catch (error) {
    node.replaceChildren(h("p", { className: "bad" }, error.message));
  }
}
