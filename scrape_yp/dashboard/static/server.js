// Requests to the dashboard's server. The key is in localStorage, since a cookie would be shared with other ports.

export const key = () => localStorage.getItem("key") ?? "none";

export function takeKeyFromAddress() {
  const [, given] = location.hash.match(/^#key=([A-Za-z0-9]+)/) ?? [];
  if (given) localStorage.setItem("key", given), history.replaceState(null, "", "#jobs");
  return Boolean(given);
}

export async function request(url, options = {}) {
  const response = await fetch(url, { ...options, headers: { Authorization: `Bearer ${key()}` } }).catch(() => null);
  if (!response) throw new Error("The dashboard is not answering. Is it still running?");
  if (response.ok) return response;
  const usual = response.status === 413 ? "That is too much to send at once. Put it in a file." : "Something went wrong in the dashboard. Try again.";
  const { error = usual } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(error), { status: response.status });
}

const answer = async (path, options) => (await request(`/api/${path}`, options)).json();
export const get = (path, query = {}) => answer(`${path}?${new URLSearchParams(query)}`);
export const post = (path, body = {}) => answer(path, { method: "POST", body: JSON.stringify(body) });

let menus;

export async function choices() {
  return (menus ??= await get("choices"));
}

// Uploads the file chosen in this field, and returns its id. A browser will not read a file that has changed since.
export async function upload(field) {
  const [file] = field.files;
  if (!file) throw new Error("Choose a file first.");
  const most = (await choices()).upload_bytes;
  if (file.size > most) throw new Error(`${file.name} is over ${most / 1e6} MB, the limit. Split it up.`);
  const body = await file.arrayBuffer().catch(() => {
    field.value = "";
    throw new Error(`${file.name} has changed since you chose it. Choose the file again.`);
  });
  return (await answer(`upload?${new URLSearchParams({ name: file.name })}`, { method: "POST", body })).id;
}
