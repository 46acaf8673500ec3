// The two paged lists, searches and leads, with their filters.
import { $, ask, draw, h, link, number, report, soft, table } from "./dom.js";

const FULL_PAGE = 50;
const filled = (form) => Object.fromEntries([...new FormData(form)].filter(([, value]) => value));

// Returns a function that loads the current page again. `cursor` names the API's paging parameter.
function pagedList({ form, node, key, cursor, render }) {
  const body = h("div");
  const label = soft("");
  const back = h("button", { onclick: () => starts.length > 1 && (starts.pop(), load()) }, "Previous");
  const forward = h("button", { onclick: () => next !== null && (starts.push(next), load()) }, "Next");
  const pager = h("div", { className: "pager" }, label, back, forward);
  let [starts, next, latest, typing] = [[null], null, 0, 0];

  async function load() {
    const turn = ++latest;
    const items = [];
    let from = starts.at(-1);
    next = null;
    try {
      // The server looks through only so many rows a request, so a rare match takes several.
      do {
        const query = new URLSearchParams({ ...filled(form), ...(from && { [cursor]: from }) });
        const answer = await ask(`/api/${key}?${query}`);
        if (turn !== latest) return;
        items.push(...answer[key]);
        from = answer.next;
        const looking = from !== null && !items.length;
        draw(body, [items, looking], () => (items.length ? render(items) : soft(looking ? "Looking…" : "Nothing found.")));
      } while (from !== null && items.length < FULL_PAGE);
      next = from;
    } catch (error) {
      draw(body, error.message, (message) => h("p", { className: "bad" }, message));
    }
    label.textContent = `Page ${starts.length}`;
    [back.ariaDisabled, forward.ariaDisabled] = [starts.length === 1, next === null];
    pager.hidden = starts.length === 1 && next === null;
  }

  function restart() {
    starts = [null];
    clearTimeout(typing);
    typing = setTimeout(load, 200);
  }

  form.oninput = restart;
  form.onsubmit = (event) => (event.preventDefault(), restart());
  node.append(body, pager);
  return load;
}

const TONES = { DONE: "ok", FAILED: "bad", STUCK: "bad", IN_PROGRESS: "warn" };
const STATES = { PLANNED: "waiting", IN_PROGRESS: "in progress" };

function searchRow(search) {
  const elsewhere = search.resolved_place && search.resolved_place !== search.place;
  const state = h("span", { className: `state ${TONES[search.status] ?? ""}` }, search.outcome ?? STATES[search.status]);
  return [
    search.category,
    [search.place, elsewhere && h("small", {}, `the site searched ${search.resolved_place}`)],
    [state, search.last_error && h("small", {}, search.last_error)],
    number(search.found) + (search.site_total ? ` of ${number(search.site_total)}` : ""),
    search.page_current,
  ];
}

function leadRow(lead) {
  const phone = lead.phone?.replace(/^\+1(\d{3})(\d{3})(\d{4})$/, "($1) $2-$3");
  const town = [lead.city, lead.state].filter(Boolean).join(", ") || lead.service_area;
  return [
    [link(lead.yp_url, lead.name), h("small", {}, lead.categories.join("; "))],
    h("span", { className: "nowrap" }, phone),
    [town, h("small", {}, lead.street)],
    lead.emails.map((email) => h("div", {}, email)),
    link(lead.website, lead.domain ?? lead.website?.split("/")[2]),
  ];
}

export const loadSearches = pagedList({
  form: $("search-filter"),
  node: $("search-list"),
  key: "searches",
  cursor: "after",
  render: (list) => table(["Category", "Place", "Outcome", "Found", "Pages"], list.map(searchRow)),
});

export const loadLeads = pagedList({
  form: $("lead-filter"),
  node: $("lead-list"),
  key: "leads",
  cursor: "before",
  render: (list) => table(["Business, newest first", "Phone", "Place", "E-mail", "Website"], list.map(leadRow)),
});

async function download(format) {
  const answer = await ask("/api/export", { format, ...filled($("lead-filter")) });
  h("a", { href: answer.url, download: "" }).click();
  return answer;
}

for (const button of $("lead-filter").querySelectorAll("[data-format]")) {
  button.onclick = () => report($("export-result"), "Making the file…", () => download(button.dataset.format));
}
