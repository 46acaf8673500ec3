// A job's failed searches, with what to do about each.
import { remove, retry } from "./actions.js";
import { hashOf } from "./address.js";
import { button, h, number, soft } from "./dom.js";
import { request } from "./server.js";

export function failures([job, list, total]) {
  const all = h("a", { href: hashOf("searches", { job, outcome: "failed" }) }, "See the failed searches");
  const more = total > list.length && `And ${number(total - list.length)} more. `;
  const last = total > 1 && h("div", { className: "letter" }, h("p", {}, more, all), button("Retry all", () => retry(job)));
  return [...list.map((each) => failure(job, each)), last];
}

function failure(job, { id, kind, category, place, label, advice, errors }) {
  const name = kind === "detail" ? `The page of ${category}` : `${category} in ${place}`;
  const history = errors.map(({ at, page, error }) => h("li", {}, `${new Date(at * 1000).toLocaleString()}, page ${page}: ${error}`));
  const kept = h("pre");
  const show = async () => (kept.textContent = await request(`/api/kept-page?id=${id}`).then((page) => page.text(), (error) => error.message));
  return h(
    "div",
    { className: "letter" },
    h(
      "div",
      {},
      h("p", {}, h("strong", {}, name), " ", h("span", { className: "bad" }, label)),
      soft(kind === "detail" ? "What its listing showed is kept." : advice),
      h("details", {}, h("summary", {}, "Technical details"), h("ol", {}, history), button("Show the last page received", show), kept),
    ),
    h(
      "div",
      { className: "buttons" },
      button("Retry", () => retry(job, { id }), { ariaLabel: `Retry ${name}` }),
      button("Remove", () => remove(id), { ariaLabel: `Remove ${name}` }),
    ),
  );
}
