import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { onTestFinished } from 'vitest';

/** Keeps each webhook once, by its id, as a receiver must. While `isDown`, it answers 503 and keeps nothing. */
export async function startReceiver() {
  const secret = `whsec_${randomBytes(32).toString('base64')}`;
  const events = new Map();
  const receiver = {
    env: { REINS_WEBHOOK_SECRET: secret },
    isDown: false,
    ofType: (type) => [...events.values()].filter((event) => event.type === type),
  };
  const listener = createServer(async (request, response) => {
    const event = new Webhook(secret).verify(await text(request), request.headers);
    if (receiver.isDown) response.statusCode = 503;
    else events.set(request.headers['webhook-id'], event);
    response.end();
  }).listen(0, '127.0.0.1');
  await once(listener, 'listening');
  onTestFinished(() => listener.close().closeAllConnections());
  return Object.assign(receiver, { url: `http://127.0.0.1:${listener.address().port}` });
}
