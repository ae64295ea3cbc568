// Holds the session `s` until it is killed.
import { readFileSync } from 'node:fs';
import { sqliteSessionStore } from '@reins/sessions';

const [path, quirk] = process.argv.slice(2);
const store = sqliteSessionStore(path);
const lease = await store.acquire('s');
if (quirk === 'reads-its-lock') readFileSync(`${path}-owners/${lease.owner}`);
console.log(lease.owner);
setInterval(() => lease, 60_000);
