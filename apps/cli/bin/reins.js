#!/usr/bin/env node
// Nothing is imported before this check: on an older Node, the SQLite driver crashes the process.
const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 22 || (major === 22 && minor < 19)) {
  console.error(`Reins needs Node 22.19 or later, and this is ${process.versions.node}.`);
  console.error("Upgrade Node, or run `npm start` in Reins's own folder, which borrows a newer one.");
  process.exit(2);
}

const { runCli } = await import('@reins/cli');
const code = await runCli();

// A plugin may leave a pool or a timer open, so the process is ended, but not before its output has drained.
const drained = (stream) => new Promise((resolve) => stream.write('', resolve));
await Promise.all([drained(process.stdout), drained(process.stderr)]);
process.exit(code);
