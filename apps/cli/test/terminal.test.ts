import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { call, held, modelServer } from './support/model-server.ts';
import { hasTmux, openTerminal } from './support/tmux.ts';
import { dotEnv, TICKET_DESK, workspace } from './support/workspace.ts';

if (!hasTmux) console.warn('tmux is not installed, so the tests of the real terminal are skipped.');

async function begin(script, { args, files, env } = {}) {
  const model = await modelServer(script);
  const space = workspace({ files, env: { ...model.env, ...env } });
  const terminal = openTerminal(space, args);
  await terminal.see(args?.includes('--plain') ? /^>/m : /^ready · /m);
  return { terminal, space, requests: model.requests };
}

const sent = (request) => JSON.stringify(request.messages);

describe.skipIf(!hasTmux)('in a real terminal', () => {
  test('a turn: Markdown, wide characters, paste, history, completion, resize and a clean exit', async () => {
    const wide = '注文は発送済みです。'.repeat(6);
    const reply = `**Two** things:\n\n- ${wide}\n- \u001b]2;hijacked\u0007\u001b[2Jsee [the docs](http://docs.example/x)`;
    const { terminal, requests } = await begin([reply, 'Second answer.']);
    terminal.paste('first line\n/exit');
    terminal.type('\\');
    terminal.press('Enter');
    await terminal.say('third line', 'the docs (http://docs.example/x)');
    await terminal.see(/^ready · context \d+% · 1\.1k tokens · workspace-write · test-model/m);
    expect(terminal.screen()).toContain('Two things:');
    expect(terminal.tmux(['display', '-p', '#{pane_title}'])).not.toContain('hijacked');
    expect(sent(requests[0])).toContain('first line\\n/exit\\nthird line');

    terminal.tmux(['resize-window', '-x', '41']);
    await terminal.see(/^─{41}$/m);
    expect(terminal.screen().replace(/\s/g, '')).toContain(wide);

    terminal.press('Up', 'Enter');
    await terminal.see('Second answer.');
    expect(sent(requests[1]).match(/third line/g)).toHaveLength(2);

    terminal.type('/usa');
    await terminal.see(/→ usage/);
    terminal.press('Tab', 'Enter');
    await terminal.see(/Total +2,000/);
    terminal.press('C-d');
    await terminal.see(/exit code 0\n icanon/);
  });

  test('approvals show the diff or the command, and take once, this session or no', async () => {
    const count = call('run_shell_command', { command: 'sh count.sh', description: 'Count' });
    const edit = call('replace', { file_path: 'prices.txt', old_text: 'tea 3', new_text: 'tea 4' });
    const rules = [{ tool: 'replace', action: 'ask' }];
    const { terminal, space } = await begin([edit, 'Left alone.', edit, 'Edited.', count, count, 'Counted twice.'], {
      files: {
        'prices.txt': 'tea 3\ncake 5\n',
        'count.sh': 'echo x >> count',
        '../home/.reins/permissions.json': JSON.stringify({ rules }),
      },
      env: { NO_COLOR: '1' },
    });
    await terminal.say('raise the price', /Allow replace\?.*-tea 3\s+\+tea 4.*Asked because: .*Yes, once/s);
    // An Enter with nothing chosen answers nothing.
    terminal.press('Enter', 'Up', 'Enter');
    await terminal.see('Left alone.');
    expect(space.read('prices.txt')).toContain('tea 3');

    await terminal.ready();
    await terminal.say('do raise it', /do raise it.*Yes, once/s);
    await terminal.say('y', 'Edited.');
    expect(space.read('prices.txt')).toBe('tea 4\ncake 5\n');

    await terminal.ready();
    await terminal.say('count', /Allow run_shell_command\?.*sh count\.sh.*for this session/s);
    await terminal.say('s', 'Counted twice.');
    expect(space.read('count')).toBe('x\nx\n');
    expect(terminal.screen('-e')).not.toMatch(/\[(3[0-8]|9[0-7])[m;]/);
  });

  test('Esc stops text and pauses the queue, and Ctrl+C stops a tool', async () => {
    const slow = call('run_shell_command', {
      command: 'echo $$ > pid; echo tick$((1+1)); sleep 600',
      description: 'Wait',
    });
    const { terminal, space, requests } = await begin([held('Thinking aloud'), slow, 'Back again.'], {
      args: ['--permission-mode', 'full-access'],
    });
    await terminal.say('talk', /Thinking aloud.* writing \d+s/s);
    await terminal.say('then wait', '1 queued');
    await terminal.say('/status', /Queue +1 message/);
    terminal.press('Escape');
    await terminal.see(/Stopped\..*The queue is paused.*ready · 1 paused/s);
    expect(requests).toHaveLength(1);

    await terminal.say('/next', /│ tick2.*running run_shell_command/s);
    terminal.press('C-c');
    await terminal.ready();
    expect(() => process.kill(Number(space.read('pid')), 0)).toThrow('ESRCH');

    await terminal.say('hello', 'Back again.');
    await terminal.ready();
    terminal.press('C-c');
    await terminal.see('again to leave');
    terminal.press('C-c');
    await terminal.see('exit code 0');
  });

  test('a terminal that is closed during a command takes the command with it', async () => {
    const slow = call('run_shell_command', {
      command: 'echo $$ > pid; echo tick$((1+1)); sleep 600',
      description: 'Wait',
    });
    const { terminal, space } = await begin([slow], { args: ['--permission-mode', 'full-access'] });
    await terminal.say('wait', '│ tick2');
    terminal.tmux(['respawn-pane', '-k', 'cat']);
    await vi.waitFor(() => expect(() => process.kill(Number(space.read('pid')), 0)).toThrow('ESRCH'), {
      timeout: 30_000,
    });
  });

  test('/save stores a summary and nothing else, and /resume goes on from it in a new process', async () => {
    const { terminal, space, requests } = await begin(['REPLY-MARKER', 'They asked about tea.', 'Tea, as before.']);
    await terminal.say('PROMPT-MARKER', 'REPLY-MARKER');
    await terminal.ready();
    await terminal.say('/save', 'Saved a summary');
    await terminal.say('/quit', 'exit code 0');
    expect(space.everythingStored()).not.toMatch(/PROMPT-MARKER|REPLY-MARKER|key-of-the-test/);

    const later = openTerminal({ ...space, base: space.environment.HOME });
    await later.ready();
    await later.say('/sessions', 'They asked about tea.');
    await later.say('/resume latest', /Resumed.*^ready/ms);
    await later.say('what was it?', 'Tea, as before.');
    expect(sent(requests[2])).toContain('They asked about tea.');
  });

  test('/project rebuilds the plugin in another folder, and a failure changes nothing', async () => {
    const close = call('close_ticket', { id: 101, resolution: 'Fixed.' });
    const { terminal, space, requests } = await begin([close, 'Closed it.', 'A new desk.'], {
      args: ['--plugin', TICKET_DESK],
      files: { '../branch/.env': 'OTHER=1\n' },
    });
    await terminal.say('close 101', 'Allow close_ticket?');
    await terminal.say('y', /Closed it\..*^ready/ms);
    await terminal.say('/project ../nowhere', 'nothing has changed');
    await terminal.say('/open', '#102');
    expect(terminal.screen()).not.toContain('#101');

    await terminal.say('/project ../branch', 'Trust them?');
    await terminal.say('n', /Reins in branch.*^ready/ms);
    await terminal.say('/open', '#101');
    await terminal.say('hello', 'A new desk.');
    expect(sent(requests[2])).not.toContain('close 101');
    expect(requests[2].tools.map((tool) => tool.function.name).sort()).toEqual(['close_ticket', 'list_tickets']);
    expect(existsSync(join(space.base, 'branch/.reins'))).toBe(true);
  });

  test("a folder's .env counts once the user has trusted it, until it changes", async () => {
    const model = await modelServer(['Trusted.']);
    const space = workspace({ files: { '.env': dotEnv(model.env) } });
    const terminal = openTerminal(space);
    await terminal.see('[y/n]');
    await terminal.say('y', /^ready · /m);
    await terminal.say('/exit', 'exit code 0');
    expect(await space.run(['-p', 'hello'])).toMatchObject({ code: 0, stdout: 'Trusted.\n' });
    space.write('.env', dotEnv({ ...model.env, OPENAI_MODEL: 'changed' }));
    expect(await space.run(['-p', 'hello'])).toMatchObject({ code: 2, stderr: expect.stringContaining('--trust') });
  });

  test('--plain takes Ctrl+C as a stop during a run, and as leaving after it', async () => {
    const { terminal } = await begin([held('Thinking aloud')], { args: ['--plain'] });
    await terminal.say('talk', 'Thinking aloud');
    terminal.press('C-c');
    await terminal.see(/Stopped\.\n>/);
    terminal.press('C-c');
    await terminal.see('exit code 130');
  });

  test("a plugin's logs join the transcript, and leaving keeps the last line whole", async () => {
    const plugin = `export const buildProject = (root) => ({ root, tools: [{ name: 'look', description: 'Looks.',
      execute() { console.log('first log'); console.error('second log'); return 'seen'; } }] });`;
    const model = await modelServer([call('look'), 'Looked.', held('Thinking it over')]);
    const space = workspace({ env: model.env, files: { 'plugin.mjs': plugin } });
    const terminal = openTerminal(space, ['--plugin', 'plugin.mjs']);
    await terminal.ready();
    await terminal.say('look', /Looked\.[\s\S]*^ready · /m);
    await terminal.say('think', 'Thinking it over');
    await terminal.say('/quit', 'exit code 0');
    expect(terminal.screen()).toMatch(/^> look\nfirst log\nsecond log\n→ look[^─]*^Stopped\.$/m);
  });
});
