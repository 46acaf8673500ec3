import { $, ask, report } from "./dom.js";
import { loadLeads, loadSearches } from "./lists.js";
import { drawHealth, drawOverview } from "./overview.js";

const RECONNECT_MS = 1500;
const VIEWS = { overview: null, searches: loadSearches, leads: loadLeads, add: null };

const view = () => (Object.hasOwn(VIEWS, location.hash.slice(1)) ? location.hash.slice(1) : "overview");

function showView() {
  for (const node of document.querySelectorAll("[data-view]")) node.hidden = node.dataset.view !== view();
  for (const tab of document.querySelectorAll("nav a")) tab.ariaCurrent = tab.hash === `#${view()}` ? "page" : null;
  VIEWS[view()]?.();
}

function showLink(live) {
  Object.assign($("link"), live ? { textContent: "Live", className: "ok" } : { textContent: "Reconnecting", className: "bad" });
  document.body.classList.toggle("stale", !live);
}

let headway;

function update(status) {
  if (status.error) {
    drawHealth({ level: "attention", title: "The database cannot be read", text: status.error, needs: [] });
    return;
  }
  drawHealth(status.health);
  drawOverview(status);
  $("database").textContent = status.database;
  // Searches keep their places, so that list can follow the crawl. Leads would shift under the reader.
  const before = headway;
  headway = JSON.stringify([status.pages, status.targets]);
  if (view() === "searches" && headway !== before) loadSearches();
}

function connect() {
  const socket = new WebSocket(`ws://${location.host}/live`);
  socket.onopen = () => showLink(true);
  socket.onmessage = (event) => update(JSON.parse(event.data));
  socket.onclose = () => (showLink(false), setTimeout(connect, RECONNECT_MS));
}

$("add-form").onsubmit = (event) => {
  event.preventDefault();
  const { categories, places, max_pages, details } = event.target.elements;
  const lines = (field) => field.value.split("\n").filter((line) => line.trim());
  const request = {
    categories: lines(categories),
    places: lines(places),
    max_pages: max_pages.valueAsNumber || null,
    details: details.checked,
  };
  report($("add-result"), "Adding…", () => ask("/api/searches", request));
};

addEventListener("hashchange", showView);
showView();
connect();
