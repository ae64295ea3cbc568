const ROOT = new URL('../v1/', import.meta.url);
const TOKEN_KEY = `reins token ${ROOT.pathname}`;
const RECONNECT_MS = 1000;

/** Emits `signed-out`, and `changed` when the lists in the sidebar may be out of date. */
export const news = new EventTarget();

export const announceChange = () => news.dispatchEvent(new Event('changed'));

export function setToken(token) {
  if (token) sessionStorage.setItem(TOKEN_KEY, token);
  else sessionStorage.removeItem(TOKEN_KEY);
}

async function request(path, { method = 'GET', body, signal } = {}) {
  const token = sessionStorage.getItem(TOKEN_KEY);
  const headers = { 'Content-Type': 'application/json', ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(new URL(path, ROOT), { method, headers, body: JSON.stringify(body), signal }).catch(
    (error) => {
      throw signal?.aborted ? error : new Error('The server does not answer.');
    },
  );
  if (response.ok) return response;
  if (response.status === 401) news.dispatchEvent(new Event('signed-out'));
  const { error } = await response.json().catch(() => ({}));
  const { status } = response;
  throw Object.assign(new Error(error?.message ?? `The server answered ${status}.`), { status, code: error?.code });
}

export const get = async (path, signal) => (await request(path, { signal })).json();
export const post = async (path, body = {}) => (await request(path, { method: 'POST', body })).json();
export const erase = (path) => request(path, { method: 'DELETE' });

async function* frames(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const blocks = (rest + chunk.value).split('\n\n');
    rest = blocks.pop();
    for (const lines of blocks.map((block) => block.split('\n'))) {
      const field = (name) => lines.find((line) => line.startsWith(name))?.slice(name.length);
      if (field('data: ')) yield { id: field('id: '), event: JSON.parse(field('data: ')) };
    }
  }
}

/** Follows a session until the signal aborts, and resumes by cursor. EventSource cannot send a token. */
export async function follow(sessionId, { signal, onEvent, onConnection }) {
  let after = 0;
  while (!signal.aborted) {
    try {
      const response = await request(`sessions/${sessionId}/events?after=${after}`, { signal });
      onConnection(true);
      for await (const { id, event } of frames(response)) {
        after = id ?? after;
        onEvent(event, id);
      }
    } catch (error) {
      if (error.status === 401 || error.status === 404) throw error;
    }
    onConnection(false);
    await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
  }
}
