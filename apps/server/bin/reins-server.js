#!/usr/bin/env node
// The SQLite driver crashes an older Node, so the version is checked before anything is imported.
if (process.versions.node.localeCompare('22.19', 'en', { numeric: true }) < 0) {
  console.error(`reins-server needs Node 22.19 or later, and this is ${process.versions.node}.`);
  console.error("Upgrade Node, or run `npm run server` in Reins's own folder, which borrows a newer one.");
  process.exit(2);
}

await import('./small-heap.js');
const { runServer } = await import('@reins/server');
process.exitCode = await runServer(process.argv.slice(2));

// A plugin's pool, or a tool that outlasted the drain, would keep the process alive.
process.stdout.write('', () => process.stderr.write('', () => process.exit()));
