// The contacts that are left out of every list.
import { $, button, counted, h, problem, soft, table } from "./dom.js";
import { get, post, upload } from "./server.js";

const TYPED = "typed";
const nameOf = (list) => (list === TYPED ? "Pasted here" : list.split(/[\\/]/).at(-1));

let [turn, busy] = [0, false];

export async function showOptOuts() {
  const [mine, q] = [++turn, $("opt-out-search").value];
  const shown = await get("opt-outs", { q }).catch((error) => ({ error }));
  if (mine !== turn) return;
  const { lists = [], contacts = [], has_more, error } = shown;
  $("opt-outs-stored").hidden = !(lists.length || error);
  $("opt-out-lists").replaceChildren(error ? problem(error) : table(["List", "Size", ""], lists.map(listRow)));
  $("opt-out-contacts").replaceChildren(
    contacts.length ? table(["Contact", "List", ""], contacts.map(contactRow)) : soft("No contact has that in it."),
    has_more ? soft("There are more. Search to find them.") : "",
  );
}

function removal(name, shown, question) {
  const remove = () => (!question || confirm(question)) && change("Removing…", () => post("opt-outs/remove", { name }));
  return h("div", { className: "buttons" }, button("Remove", remove, { ariaLabel: `Remove ${shown}` }));
}

function listRow({ name, contacts }) {
  const size = counted(contacts, "contact");
  return [nameOf(name), size, removal(name, nameOf(name), `Remove "${nameOf(name)}"? Its ${size} may then be in your lists again.`)];
}

const contactRow = ([contact, list]) => [contact, nameOf(list), removal(contact, contact)];

async function change(waiting, work) {
  if (busy) return;
  busy = true;
  $("opt-out-result").replaceChildren(soft(waiting));
  try {
    const { told } = await work();
    $("opt-out-result").replaceChildren(...told.map((line) => h("p", { className: line.startsWith("Warning") ? "warn" : "" }, line)));
  } catch (error) {
    $("opt-out-result").replaceChildren(problem(error));
  }
  busy = false;
  $("opt-out-result").scrollIntoView({ block: "nearest" });
  showOptOuts();
}

$("opt-out-form").onsubmit = (event) => {
  event.preventDefault();
  const { text } = event.target.elements;
  change("Storing…", () => post("opt-outs", { text: text.value }).then((done) => ((text.value = ""), done)));
};
$("opt-out-file").onchange = ({ target }) =>
  change("Reading the file. A long list can take a minute…", async () => {
    const id = await upload(target).finally(() => (target.value = ""));
    return post("opt-outs", { upload: id });
  });
$("opt-out-search").oninput = showOptOuts;
