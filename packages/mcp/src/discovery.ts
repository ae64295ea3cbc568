import { CAPABILITIES, CLIENT_INFO, STATELESS_REVISION } from './protocol-client.ts';
import { type Access, fetchFromServer, watchBody } from './server-fetch.ts';

const TIMEOUT_MS = 5000;
const METHOD = 'server/discover';

/** Asks an HTTP server whether it speaks revision 2026-07-28, without the cost of loading the SDK for that revision. */
export async function offersStatelessRevision(url: URL, access: Access, closed: AbortSignal): Promise<boolean> {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': STATELESS_REVISION,
    'io.modelcontextprotocol/clientInfo': CLIENT_INFO,
    'io.modelcontextprotocol/clientCapabilities': CAPABILITIES,
  };
  const done = new AbortController();
  const timer = setTimeout(() => done.abort(), TIMEOUT_MS);
  try {
    const response = await fetchFromServer(access, url, {
      method: 'POST',
      headers: {
        accept: 'application/json, text/event-stream',
        'content-type': 'application/json',
        'mcp-protocol-version': STATELESS_REVISION,
        'mcp-method': METHOD,
      },
      body: JSON.stringify({ jsonrpc: '2.0', id: 'discover', method: METHOD, params: { _meta } }),
      signal: AbortSignal.any([closed, done.signal]),
    });
    // The answer is JSON or an event stream. The SDK reads it properly when it connects.
    const versions = /"supportedVersions"\s*:\s*\[([^\]]{0,1000})\]/.exec(await watchBody(response, () => {}).text());
    return versions?.[1]?.includes(`"${STATELESS_REVISION}"`) ?? false;
  } catch {
    return false;
  } finally {
    clearTimeout(timer);
  }
}
