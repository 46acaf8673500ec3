import { state, view } from "./address.js";
import { showBusiness } from "./business.js";
import { showOptOuts } from "./do_not_contact.js";
import { $, draw, h } from "./dom.js";
import { followHome } from "./home.js";
import { followJob, showJob } from "./job.js";
import { followLeads, showLeads } from "./leads.js";
import { showNewJob } from "./new_job.js";
import { drawOperators } from "./operators.js";
import "./own_file.js";
import { followSearches, showSearches } from "./searches.js";
import { get, key, takeKeyFromAddress } from "./server.js";

const RECONNECT_MS = 1500;
const SILENCE_MS = 6000; // an update is due every second
// For each view: what to call when it is opened or its URL changes, and what to call at each status update.
const VIEWS = {
  jobs: [followHome, followHome],
  job: [showJob, followJob],
  new: [showNewJob],
  file: [],
  leads: [showLeads, followLeads],
  business: [showBusiness],
  "do-not-contact": [showOptOuts],
  searches: [showSearches, followSearches],
  operators: [null, drawOperators],
};

let [shown, silence, isLocked] = [null, 0, false];

function showView() {
  if (takeKeyFromAddress()) isLocked = false;
  const name = isLocked ? "locked" : Object.hasOwn(VIEWS, view()) ? view() : "jobs";
  for (const node of document.querySelectorAll("[data-view]")) node.hidden = node.dataset.view !== name;
  const tab = state().job || name === "job" ? "jobs" : name;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${tab}` ? "page" : null;
  document.body.dataset.showing = name;
  if (name !== shown) (scrollTo(0, 0), $("result").replaceChildren(), $("download").replaceChildren());
  const isEntering = name !== shown;
  shown = name;
  VIEWS[name]?.[0]?.(state(), isEntering);
}

function showTrouble(title, text) {
  $("trouble").hidden = !title;
  draw($("trouble"), [title, text], () => [h("h2", {}, title), h("p", {}, text)]);
}

function showLink(words) {
  Object.assign($("link"), { textContent: words, className: words === "Live" ? "ok" : "bad" });
  document.body.classList.toggle("stale", words !== "Live");
  if (words !== "Live") showTrouble("The dashboard is not answering", "What you see may be out of date. Your jobs go on without it. If you have closed it, start it again.");
}

function update(status) {
  const isBack = document.body.classList.contains("stale");
  showLink("Live");
  if (isBack) $("result").replaceChildren();
  if (isLocked) (isLocked = false), showView();
  if (status.error) return showTrouble("The database cannot be read", status.error);
  showTrouble();
  $("database").textContent = status.database;
  VIEWS[shown]?.[1]?.(status, isBack);
}

function expectNews() {
  clearTimeout(silence);
  silence = setTimeout(() => showLink("Not answering"), SILENCE_MS);
}

// A socket does not say why it was closed, so an ordinary request checks whether the key is missing.
async function reconnect() {
  clearTimeout(silence);
  const lacksKey = await get("choices").then(() => false, (error) => error.status === 401);
  if (!lacksKey) showLink("Reconnecting");
  else if (!isLocked) (isLocked = true), showLink("Live"), showTrouble(), showView();
  setTimeout(connect, RECONNECT_MS);
}

function connect() {
  const socket = new WebSocket(`ws://${location.host}/live`, ["bearer", key()]);
  socket.onmessage = (event) => (expectNews(), update(JSON.parse(event.data)));
  socket.onclose = reconnect;
  expectNews();
}

addEventListener("hashchange", showView);
showView();
connect();
