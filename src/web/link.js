// The way to the program, which is the local server. The app has `app/link.js` in this file's place.

import { say } from "./language.js";

/** @type {(path: string, options?: RequestInit) => Promise<Response>} */
async function ask(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error(say("The program is not running, so this was not done. Start `scoresheet review` again."));
  });
  if (!response.ok) throw new Error(await response.text(), { cause: response.status === 409 && "conflict" });
  return response;
}

/** @type {(path: string, body: object) => Promise<Response>} */
const post = (path, body) =>
  ask(path, { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) });

/** @type {Link} */
export const link = {
  foreseen: 2,
  call: async (call) => (await post("api/call", call)).json(),
  picture: async ({ content, index, part }) => `api/pages/${content}/${index}/${part ?? 0}`,
  upload: (file) => ask(`api/uploads?name=${encodeURIComponent(file.name)}`, { method: "POST", body: file }),
  read: async () => (await post("api/read", {})).json(),
  progress: async () => (await ask("api/read")).json(),
};
