// Has a command print 500 MB through a whole agent, and reports what that added to the peak of resident memory.
import { capabilitiesExtension } from '@reins/capabilities';
import { Agent, textOf } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';

const [root] = process.argv.slice(2);
const printing = (bytes) => ({
  calls: [
    { name: 'run_shell_command', arguments: { command: `yes 'a line of a build log' | head -c ${bytes}; echo END` } },
  ],
});
const agent = new Agent({
  llmClient: scriptedClient([printing(10), 'Done.', printing(500_000_000), 'Done.']),
  extensions: [capabilitiesExtension({ root, env: { PATH: process.env.PATH } })],
  authorize: () => true,
});
await agent.run('Warm up.');
const before = process.memoryUsage.rss();
let [text, liveEvents] = ['', 0];
for await (const event of agent.stream('Flood.')) {
  if (event.type === 'tool_output') liveEvents++;
  if (event.type === 'tool_complete') text = textOf(event.content);
}
const addedMegabytes = (process.resourceUsage().maxRSS * 1024 - before) / 1e6;
console.log(JSON.stringify({ addedMegabytes, liveEvents, text }));
