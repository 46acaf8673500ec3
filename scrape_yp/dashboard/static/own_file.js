// Adding e-mail addresses to the user's own file. Once it has started, it is a job like any other.
import { go, read } from "./address.js";
import { $, problem, soft } from "./dom.js";
import { post, upload } from "./server.js";

const form = $("file-form");

form.onsubmit = async (event) => {
  event.preventDefault();
  const start = form.querySelector("button");
  start.disabled = true;
  $("file-result").replaceChildren(soft("Reading your file…"));
  try {
    const { job } = await post("enrich", { ...read(form), upload: await upload($("own-file")) });
    $("file-result").replaceChildren();
    form.reset();
    go("job", { job });
  } catch (error) {
    $("file-result").replaceChildren(problem(error));
  }
  start.disabled = false;
};
