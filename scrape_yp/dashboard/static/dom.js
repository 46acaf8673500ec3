// Every node on the page is made here, from strings that stay text. Nothing is parsed as markup.

export const $ = (id) => document.getElementById(id);
export const number = (value) => Math.round(value).toLocaleString("en-US");
export const sum = (counts) => Object.values(counts).reduce((a, b) => a + b, 0);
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

// On a narrow screen each row becomes a card, and its cells show `data-heading`.
export function table(headings, rows) {
  const head = h("tr", {}, headings.map((text) => h("th", { scope: "col" }, text)));
  const cell = (content, n) => {
    const node = h("td", {}, content);
    node.dataset.heading = headings[n];
    return node;
  };
  return h("table", {}, h("thead", {}, head), h("tbody", {}, rows.map((cells) => h("tr", {}, cells.map(cell)))));
}

export function facts(pairs) {
  const given = pairs.filter(([, value]) => [value].flat().some((part) => part || part === 0));
  return h("dl", { className: "facts" }, given.flatMap(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]));
}

export function button(text, onclick, properties = {}) {
  return h("button", { type: "button", onclick, ...properties }, text);
}

export function pager(node, label, back, forward) {
  if (!node.firstChild) node.append(soft(""), button("Previous"), button("Next"));
  const [text, ...buttons] = node.children; // they stay, and with them the keyboard's focus
  text.textContent = label;
  [back, forward].forEach((onclick, n) => Object.assign(buttons[n], { onclick: onclick || null, ariaDisabled: !onclick }));
  node.hidden = !(back || forward);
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

export const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
export const problem = (error) => h("p", { className: "bad" }, error.message);
export const dialled = (phone) => phone?.replace(/^\+1(\d{3})(\d{3})(\d{4})$/, "($1) $2-$3");
export const percent = (share) => `${Math.floor(100 * share + 1e-9)}%`;

// Each row is a name, a share of the full width, and the text for its value.
export const bars = (rows) =>
  h("div", { className: "bars" }, rows.map(([name, share, text]) => h("div", {}, h("span", {}, name), meter(share), h("span", {}, text))));

const LABELS = {
  ypid: "Listing number", merged_ypids: "Merged listings", yp_url: "Yellow Pages link", bbb: "BBB grade", zip: "ZIP code",
  city: "Town", street: "Street address", categories: "Trades", value_sources: "Source of each value",
  gone_at: "Gone since", changed_at: "Last changed", dead_emails: "E-mail addresses that will bounce", emails: "All e-mail addresses",
};

// The words for a column.
export function labelOf(name) {
  const words = LABELS[name] ?? name.replaceAll("_", " ").replace("email", "e-mail");
  return words[0].toUpperCase() + words.slice(1);
}

// Wraps `work` so that it never runs twice at once. A call that comes meanwhile makes it run once more afterwards.
export function single(work) {
  let [isRunning, isWanted] = [false, false];
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isWanted) (isWanted = false), await work();
    } finally {
      isRunning = false;
    }
  };
}
