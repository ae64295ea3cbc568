import { execFile } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { officialPath, peerPath } from './support.ts';

const CORE = ['initialize', 'tools_call', 'elicitation-sep1034-client-defaults', 'sse-retry'];
const UNSUPPORTED = ['auth/cross-app-access-complete-flow'];

function suite(...args) {
  const argv = ['--import', peerPath('loopback-only.ts'), officialPath('conformance'), ...args];
  return new Promise((resolve) => {
    execFile(process.execPath, argv, { cwd: peerPath('') }, (error, stdout, stderr) =>
      resolve({ passed: !error, output: stdout + stderr }),
    );
  });
}

describe.runIf(process.env.REINS_FULL_TESTS)('the official client conformance suite', async () => {
  const scenarios = [...(await suite('list', '--client')).output.matchAll(/^ {2}- (\S+)/gm)].map(([, name]) => name);

  test('has the scenarios that the docs count', () => {
    expect(scenarios.filter((name) => !name.startsWith('auth/'))).toEqual(CORE);
    expect(scenarios).toHaveLength(CORE.length + 22);
  });

  // The suite times the reconnection in sse-retry to within 200 ms, which a busy machine can miss.
  test.for(scenarios)('%s', { retry: 2 }, async (scenario) => {
    const command = `"${process.execPath}" --conditions=reins-source conformance-client.ts`;
    const { passed, output } = await suite('client', '--command', command, '--scenario', scenario);
    expect(passed, output).toBe(!UNSUPPORTED.includes(scenario));
    expect(output).toMatch(/Passed: [1-9]/);
  });
});
