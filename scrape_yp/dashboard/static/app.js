import { state, view } from "./address.js";
import { showBusiness } from "./business.js";
import { $ } from "./dom.js";
import { drawHealth, drawTrouble } from "./health.js";
import { showJob } from "./job.js";
import { leadsFollow, showLeads } from "./leads.js";
import { drawOverview } from "./overview.js";
import { searchesFollow, showSearches } from "./searches.js";

const RECONNECT_MS = 1500;
const SILENCE_MS = 6000; // an update is due every second
const VIEWS = { overview: null, new: showJob, leads: showLeads, business: showBusiness, searches: showSearches };

let [shown, silence] = [null, 0];

function showView() {
  const name = view() === "add" ? "new" : Object.hasOwn(VIEWS, view()) ? view() : "overview";
  for (const node of document.querySelectorAll("[data-view]")) node.hidden = node.dataset.view !== name;
  for (const tab of document.querySelectorAll("nav a")) tab.ariaCurrent = tab.hash === `#${name}` ? "page" : null;
  document.body.dataset.showing = name;
  if (name !== shown) scrollTo(0, 0);
  VIEWS[name]?.(state(), name !== shown);
  shown = name;
}

function showLink(words) {
  Object.assign($("link"), { textContent: words, className: words === "Live" ? "ok" : "bad" });
  document.body.classList.toggle("stale", words !== "Live");
  if (words !== "Live") drawTrouble("The dashboard is not answering", "What you see may be out of date. A crawl goes on without it. If you have closed it, start it again.");
}

function update(status) {
  const isBack = document.body.classList.contains("stale");
  showLink("Live");
  if (status.error) return drawTrouble("The database cannot be read", status.error);
  drawHealth(status);
  drawOverview(status);
  leadsFollow(status, isBack);
  searchesFollow(status);
  $("database").textContent = status.database;
}

function expectNews() {
  clearTimeout(silence);
  silence = setTimeout(() => showLink("Not answering"), SILENCE_MS);
}

function connect() {
  const socket = new WebSocket(`ws://${location.host}/live`);
  socket.onmessage = (event) => (expectNews(), update(JSON.parse(event.data)));
  socket.onclose = () => (clearTimeout(silence), showLink("Reconnecting"), setTimeout(connect, RECONNECT_MS));
  expectNews();
}

addEventListener("hashchange", showView);
showView();
connect();
