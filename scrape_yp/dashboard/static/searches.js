import { bind, fill, go, hashOf, state, view } from "./address.js";
import { $, button, draw, h, number, pager, problem, soft, table } from "./dom.js";
import { act, retry } from "./health.js";
import { choices, get, post } from "./server.js";

const TONES = { FAILED: "bad", STUCK: "bad", empty: "warn", capped: "warn", removed: "warn", complete: "ok", town_complete: "ok" };
const form = $("search-filter");

let [turn, progress] = [0, null];

bind(form, "searches");
$("retry-all").onclick = () => retry();

export const remove = (id) => act("Removing…", () => post("remove", { id }));

// `after` holds where each page so far began, which is the way back.
export async function showSearches(values, _, isFollowing = false) {
  const mine = ++turn;
  const { after = "", ...filters } = values;
  const starts = after.split(",").filter(Boolean);
  if (!isFollowing) fill(form, values);
  try {
    const [{ outcomes }, { searches, next }] = await Promise.all([choices(), get("searches", { ...filters, after: starts.at(-1) ?? 0 })]);
    if (mine !== turn) return;
    const menu = form.elements.outcome;
    if (menu.length === 2) menu.append(...Object.entries(outcomes).map(([value, label]) => h("option", { value }, label)));
    if (!isFollowing) menu.value = values.outcome ?? "";
    const to = (pages) => () => (go("searches", { ...filters, after: pages.join(",") }), form.scrollIntoView());
    pager($("search-pager"), `Page ${starts.length + 1}`, starts.length > 0 && to(starts.slice(0, -1)), next && to([...starts, next]));
    draw($("search-list"), searches, () => (searches.length ? table(["Search", "Outcome", "Found", ""], searches.map(row)) : soft("There is no such search.")));
  } catch (error) {
    if (mine === turn) draw($("search-list"), error.message, () => problem(error));
  }
}

// Searches keep their places, so this list can follow the crawl.
export function searchesFollow({ pages, targets }) {
  const before = progress;
  progress = JSON.stringify([pages, targets]);
  $("retry-all").hidden = !(targets.FAILED + targets.STUCK);
  if (view() === "searches" && before && progress !== before) showSearches(state(), false, true);
}

function row({ id, category, place, resolved_place, misplaced, status, outcome, label, advice, found, site_total }) {
  const name = `${category} in ${place}`;
  const failed = ["FAILED", "STUCK"].includes(status);
  return [
    [name, misplaced && h("small", { className: "warn" }, `The site searched ${resolved_place}`)],
    [h("span", { className: `state ${TONES[status] ?? TONES[outcome] ?? ""}` }, label), advice && h("small", {}, advice)],
    [found > 0 ? h("a", { href: hashOf("leads", { search: id }), ariaLabel: `Leads of ${name}` }, `${number(found)} leads`) : "None", site_total > found && h("small", {}, `of ${number(site_total)} on the site`)],
    h(
      "div",
      { className: "buttons" },
      failed && button("Retry", () => retry(id), { ariaLabel: `Retry ${name}` }),
      (status !== "DONE" || outcome === "empty") && button("Remove", () => remove(id), { ariaLabel: `Remove ${name}` }),
    ),
  ];
}
