// Works the desk and reports each point that it reaches. Given the number of one, it is killed exactly there.
import { writeSync } from 'node:fs';
import { workDesk } from './desk.ts';

const [folder, service, fatalPoint, signal = 'SIGKILL'] = process.argv.slice(2);
let point = 0;
await workDesk({
  folder,
  service,
  reached(name) {
    writeSync(1, `${name}\n`);
    if (String(point++) === fatalPoint) process.kill(process.pid, signal);
  },
});
writeSync(1, 'finished\n');
process.stdin.resume();
