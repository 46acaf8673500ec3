import { h, number, soft } from "./dom.js";

const SLOTS = 24; // the chart has room for at least this many bars, so that a few are not too wide

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const clock = (seconds) =>
  new Date(seconds * 1000).toLocaleString([], { weekday: "short", hour: "2-digit", minute: "2-digit" });

export function barChart({ values, start, step, budget }) {
  if (!values) return soft("Nothing has been saved yet.");
  const peak = Math.max(...values);
  const top = Math.max(peak, budget ?? 0, 1) * 1.06;
  const width = Math.max(values.length, SLOTS);
  const bars = values.map((value, n) =>
    svg(
      "rect",
      { x: n + 0.1, width: 0.8, y: top - value, height: value },
      svg("title", {}, `${clock(start + n * step)}: ${number(value)} a minute`),
    ),
  );
  const line = budget ? [svg("line", { x1: 0, x2: width, y1: top - budget, y2: top - budget })] : [];
  const caption = `Peak ${number(peak)}` + (budget ? `; the dashed line is the limit of ${budget} that we keep to` : "");
  const frame = { class: "chart", viewBox: `0 0 ${width} ${top}`, preserveAspectRatio: "none" };
  return [
    soft(caption),
    svg("svg", { ...frame, role: "img", "aria-label": caption }, ...bars, ...line),
    h("div", { className: "axis" }, [start, start + width * step].map((at) => h("span", {}, clock(at)))),
  ];
}
