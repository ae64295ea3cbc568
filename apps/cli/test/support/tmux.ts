import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { hasProgram } from '../../../../test/support/programs.ts';
import { REINS } from './workspace.ts';

export const hasTmux = hasProgram('tmux', spawnSync('tmux', ['-V']).status === 0);

/** Runs `reins` in a pseudo-terminal of a tmux server of its own. When it ends, the pane shows its exit code. */
export function openTerminal({ base, root, environment }, args = [], { columns = 90, before = '' } = {}) {
  const tmux = (words, input) =>
    execFileSync('tmux', ['-u', '-f', '/dev/null', '-S', join(base, 'tmux'), ...words], {
      env: environment,
      encoding: 'utf8',
      input,
    });
  const script = `${before}\ntrap : INT; "$@"; echo "exit code $?"; stty -a | grep -o " icanon"; read _`;
  tmux([
    'new-session',
    '-d',
    '-x',
    String(columns),
    '-y',
    '30',
    '-c',
    root,
    'sh',
    '-c',
    script,
    'sh',
    ...REINS,
    ...args,
  ]);
  onTestFinished(() => void tmux(['kill-server']));

  const screen = (...options) => tmux(['capture-pane', '-p', '-S', '-', ...options]);
  const see = (expected) => vi.waitFor(() => expect(screen()).toMatch(expected), { timeout: 45_000, interval: 40 });
  const press = (...keys) => void tmux(['send-keys', ...keys]);
  const type = (text) => press('-l', '--', text);
  return {
    tmux,
    screen,
    see,
    press,
    type,
    ready: () => see(/^ready · /m),
    async say(line, expected) {
      type(line);
      press('Enter');
      await see(expected);
    },
    paste(text) {
      tmux(['load-buffer', '-'], text);
      tmux(['paste-buffer', '-p']);
    },
  };
}
