// Asking the dashboard's process.

async function answer(path, options) {
  const response = await fetch(`/api/${path}`, options).catch(() => null);
  if (!response) throw new Error("The dashboard is not answering. Is it still running?");
  const body = await response.json().catch(() => ({ error: `The dashboard gave HTTP ${response.status}.` }));
  if (!response.ok) throw new Error(body.error);
  return body;
}

export const get = (path, query = {}) => answer(`${path}?${new URLSearchParams(query)}`);
export const post = (path, body = {}) => answer(path, { method: "POST", body: JSON.stringify(body) });

let menus;

export async function choices() {
  return (menus ??= await get("choices"));
}

export async function upload(file) {
  const most = (await choices()).upload_bytes;
  if (file.size > most) throw new Error(`${file.name} is over ${most / 1e6} MB, the limit. Split it up.`);
  return (await answer(`upload?${new URLSearchParams({ name: file.name })}`, { method: "POST", body: file })).id;
}
