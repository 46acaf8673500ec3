import { remove, retry } from "./actions.js";
import { bind, fill, go, hashOf, state } from "./address.js";
import { $, button, draw, h, number, pager, problem, soft, table } from "./dom.js";
import { choices, get } from "./server.js";

const TONES = { FAILED: "bad", STUCK: "bad", empty: "warn", capped: "warn", removed: "warn", complete: "ok", town_complete: "ok" };
const form = $("search-filter");

let [turn, progress] = [0, null];

bind(form, "searches");

// `after` holds the id at which each page so far began, so that Previous can go back.
export async function showSearches(values, _, isFollowing = false) {
  const mine = ++turn;
  const { after = "", ...filters } = values;
  const starts = after.split(",").filter(Boolean);
  if (!isFollowing) fill(form, values);
  draw($("search-heading"), values.job, (job) => h("h2", {}, job ? ["The searches of ", h("a", { href: hashOf("job", { job }) }, "this job")] : "The searches of every job"));
  try {
    const [{ outcomes }, { searches, next }] = await Promise.all([choices(), get("searches", { ...filters, after: starts.at(-1) ?? 0 })]);
    if (mine !== turn) return;
    const menu = form.elements.outcome;
    if (menu.length === 2) menu.append(...Object.entries(outcomes).map(([value, label]) => h("option", { value }, label)));
    if (!isFollowing) menu.value = values.outcome ?? "";
    const to = (pages) => () => (go("searches", { ...filters, after: pages.join(",") }), form.scrollIntoView());
    pager($("search-pager"), `Page ${starts.length + 1}`, starts.length > 0 && to(starts.slice(0, -1)), next && to([...starts, next]));
    draw($("search-list"), [values.job, searches], () => (searches.length ? table(["Search", "Outcome", "Found", ""], searches.map(row)) : soft("There is no such search.")));
  } catch (error) {
    if (mine === turn) draw($("search-list"), error.message, () => problem(error));
  }
}

// The order of searches never changes, so this list can be redrawn as the crawl goes on.
export function followSearches({ pages, targets }) {
  const before = progress;
  progress = JSON.stringify([pages, targets]);
  if (before && progress !== before) showSearches(state(), false, true);
}

addEventListener("acted", () => document.body.dataset.showing === "searches" && showSearches(state(), false, true));

function row({ id, source, category, place, resolved_place, misplaced, status, outcome, label, advice, found, site_total }) {
  const name = `${category} in ${place}`;
  const failed = ["FAILED", "STUCK"].includes(status);
  return [
    [name, source === "overture" && h("span", { className: "mark" }, "Overture"), misplaced && h("small", { className: "warn" }, `The site searched ${resolved_place}`)],
    [h("span", { className: `state ${TONES[status] ?? TONES[outcome] ?? ""}` }, label), advice && h("small", {}, advice)],
    [found > 0 ? h("a", { href: hashOf("leads", { search: id }), ariaLabel: `Leads of ${name}` }, `${number(found)} leads`) : "None", site_total > found && h("small", {}, `of ${number(site_total)} on the site`)],
    h(
      "div",
      { className: "buttons" },
      failed && state().job && button("Retry", () => retry(state().job, { id }), { ariaLabel: `Retry ${name}` }),
      (status !== "DONE" || outcome === "empty") && button("Remove", () => remove(id), { ariaLabel: `Remove ${name}` }),
    ),
  ];
}
