// Ways to make the official SDK cheaper while it still does auth, request building, retries and HTTP errors.
// Experiments, not production code: no TLS, proxies, redirects or compression.
import { createParser } from 'eventsource-parser';
import OpenAI from 'openai';
import { handLoop } from './hand-loop.mjs';
import { API_KEY } from './shared.mjs';

const http = process.getBuiltinModule('node:http');
const agent = new http.Agent({ keepAlive: true, maxFreeSockets: Infinity });

/** Only the parts of Response that the SDK reads. `body` stays a Node stream, which skips web streams. */
function lightResponse(url, status, headers, body) {
  const text = async () => Buffer.concat(await body.toArray()).toString();
  return { url, status, ok: status >= 200 && status < 300, headers: new Headers(headers), body, text };
}

export const httpFetch = (url, { method, headers, body, signal }) =>
  new Promise((resolve, reject) => {
    const onResponse = (response) => resolve(lightResponse(url, response.statusCode, response.headers, response));
    http
      .request(url, { method, headers: Object.fromEntries(headers), agent, signal }, onResponse)
      .on('error', reject)
      .end(body);
  });

/** Encodes each message and the tool list once. They must not be changed after they are first sent. */
const encoded = new WeakMap();
function encodeOnce(value, prefix) {
  if (!encoded.has(value)) encoded.set(value, Buffer.from(prefix + JSON.stringify(value)));
  return encoded.get(value);
}

const serialise = ({ messages, tools, ...rest }) =>
  Buffer.concat([
    Buffer.from(JSON.stringify(rest).slice(0, -1)),
    encodeOnce(tools, ',"tools":'),
    ...messages.map((message, i) => encodeOnce(message, i ? ',' : ',"messages":[')),
    Buffer.from(']}'),
  ]);

async function readEvents(response, onChunk) {
  const decoder = new TextDecoder();
  const parser = createParser({
    onEvent({ data }) {
      if (data === '[DONE]') return;
      const chunk = JSON.parse(data);
      if (chunk.error) throw new OpenAI.APIError(undefined, chunk.error, undefined, response.headers);
      onChunk(chunk);
    },
  });
  for await (const bytes of response.body) parser.feed(decoder.decode(bytes, { stream: true }));
}

const POST = {
  create: (client, body) => client.chat.completions.create(body),
  // create() serialises through a JSON.stringify replacer; post() does not.
  post: (client, body) => client.post('/chat/completions', { body, stream: true }),
  preserialised: (client, body) =>
    client.post('/chat/completions', {
      body: serialise(body),
      stream: true,
      headers: { 'content-type': 'application/json' },
    }),
};

/** `raw`: .asResponse() and eventsource-parser instead of the SDK's decoder. `body`: a key of POST. */
export const tunedSdk = ({ fetch, raw = false, body = 'create' }) =>
  handLoop((baseURL) => {
    const client = new OpenAI({ baseURL, apiKey: API_KEY, fetch });
    return async (request, onChunk) => {
      const pending = POST[body](client, request);
      if (raw) return readEvents(await pending.asResponse(), onChunk);
      for await (const chunk of await pending) onChunk(chunk);
    };
  });
