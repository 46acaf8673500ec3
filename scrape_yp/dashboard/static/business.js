// A business's own view: all that is known of it, where that came from, and what has changed.
import { $, button, counted, dialled, facts, h, labelOf, link, problem, soft, table } from "./dom.js";
import { get } from "./server.js";

const WEBSITE = {
  social: "a social profile", platform: "a booking or review page", directory: "a directory's page",
  live: "working", parked: "parked", dead: "dead", refused: "closed to us",
};
const MOST_LISTINGS = 50;
const each = (values, render = (value) => value) => values.map((value) => h("div", {}, render(value)));
const day = (time) => time && new Date(time).toLocaleDateString([], { dateStyle: "medium" });

let turn = 0;

export async function showBusiness({ ypid = "" }) {
  const mine = ++turn;
  const back = h("p", {}, button("Back", () => (history.length > 1 ? history.back() : (location.hash = "#leads"))));
  $("business").replaceChildren(back, soft("Looking…"));
  const shown = await Promise.all(ypid.split(",").slice(0, MOST_LISTINGS).map((one) => get("business", { ypid: one })))
    .then((leads) => leads.flatMap(listing))
    .catch((error) => [problem(error)]);
  if (mine === turn) $("business").replaceChildren(back, ...shown);
}

function listing(lead) {
  const town = [lead.city, [lead.state, lead.zip].filter(Boolean).join(" ")].filter(Boolean).join(", ");
  const site = [WEBSITE[lead.website_kind], WEBSITE[lead.website_status]].filter(Boolean).join("; ");
  const why = lead.website_note && h("details", {}, h("summary", {}, "Technical details"), lead.website_note);
  return [
    h("h2", { className: "name" }, lead.name),
    facts([
      ["Gone", lead.gone_at && h("span", { className: "warn" }, `It has not been listed since ${day(lead.gone_at)}`)],
      ["Kind", lead.categories.join("; ") + (lead.chain ? " (a chain's branch)" : "")],
      ["Contact", lead.contact_name && `${lead.contact_name}, ${lead.contact_title}`],
      ["Phone", each([lead.phone, ...lead.extra_phones].filter(Boolean), dialled)],
      ["Fax", dialled(lead.fax)],
      ["E-mail", [...each(Object.entries(lead.email_sources), (pair) => emailWithSource(pair, lead.dead_emails)), lead.email_note && h("small", { className: "warn" }, lead.email_note)]],
      ["Street address", each([lead.street, town, lead.county].filter(Boolean))],
      ["Serves", lead.service_area],
      ["Website", [link(lead.website, lead.website), site && h("small", {}, site), why]],
      ["Contact form", link(lead.contact_form, lead.contact_form)],
      ["Profiles", each(lead.social_links, (url) => link(url, url))],
      ["Rating", lead.rating && `${lead.rating} stars, from ${counted(lead.review_count ?? 0, "review")}`],
      ["In business", lead.years_in_business && counted(lead.years_in_business, "year")],
      ["Hours", each(lead.hours)],
      ["About", lead.description],
    ]),
    h("h3", {}, "Sources"),
    facts([
      ["Listing", lead.sources.includes("overture") ? "From Overture" : link(lead.yp_url, "On Yellow Pages")],
      ["Found by", each(lead.found_by)],
      ["Seen", `First on ${day(lead.first_seen)}, last on ${day(lead.last_seen)}`],
    ]),
    h("h3", {}, "Changes"),
    lead.changes.length ? table(["When", "What", "Was", "Became"], lead.changes.toReversed().map(change)) : soft("None has been seen."),
  ];
}

function emailWithSource([email, source], dead) {
  const bounces = dead.includes(email) && h("span", { className: "mark warn" }, "will bounce");
  return [email, bounces, source && h("small", {}, "Found on ", source === "overture" ? "Overture" : link(source, source))];
}

function change({ field, old, new: now, at }) {
  const words = (value) => [value ?? []].flat().map(String).map(dialled).join(", ") || "none";
  return [day(at), labelOf(field), words(old), words(now)];
}
