// Overwrites ROOT/file with SIZE copies of one letter after another, until it is killed.
import { capabilitiesExtension } from '@reins/capabilities';
import { Agent } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';

const [root, size] = process.argv.slice(2);
for (const letter of 'bcdefghijklmnopqrstuvwxyz') {
  const call = { name: 'write_file', arguments: { file_path: 'file', content: letter.repeat(Number(size)) } };
  const llmClient = scriptedClient([{ calls: [call] }, 'Done.']);
  await new Agent({ llmClient, extensions: [capabilitiesExtension({ root })], authorize: () => true }).run('Write.');
}
