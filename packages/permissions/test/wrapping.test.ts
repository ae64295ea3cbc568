import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { FULL_TESTS, hasProgram } from '../../../test/support/programs.ts';
import { commandRule, folderWith, judge, lines } from './support.ts';

const RUNS = FULL_TESTS ? 3000 : 400;
const root = folderWith({ 'bin/marker': '#!/bin/sh\n[ "$1" = go ] && : > "$MARK"\n' });
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

// In a template, CMD is the command, and TEXT is the command as one quoted word.
const fill = (template, command) =>
  template.replace(/CMD|TEXT/, (mark) => (mark === 'CMD' ? command : quoted(command)));

const PREFIXES = lines`
  env CMD
  env -u X -- A=1 CMD
  /usr/bin/env A=1 B=2 CMD
  timeout 9 CMD
  timeout -k 1 --sig TERM 9 CMD
  nice -n 1 CMD
  nice -1 CMD
  nohup CMD
  stdbuf -oL CMD
  setsid -w CMD
  xargs -n 1 CMD
  flock -s . CMD`;

const JOINS = lines`
  ls; CMD
  CMD⏎ls
  true && CMD
  false || CMD
  true | CMD
  CMD⏎wait
  { CMD⏎} & wait
  ( CMD⏎)
  { CMD⏎} 2>/dev/null
  if true; then CMD⏎fi
  if CMD⏎then ls; fi
  for i in 1; do CMD⏎done
  while true; do CMD⏎break; done
  case a in a) CMD⏎;; esac
  echo $( CMD⏎)
  echo "a $( CMD⏎) b"
  X=$( CMD⏎)
  X=$( CMD⏎) ls
  echo ＄{UNSET:-$( CMD⏎)}
  echo $(( $( CMD⏎) + 1 ))
  [[ -n $( CMD⏎) ]]
  cat <( CMD⏎)
  cat <<< "$( CMD⏎)"
  ls > "/dev/null$( CMD⏎)"
  sh -c TEXT
  bash -ec TEXT name
  bash --norc +x -o pipefail -c -- TEXT
  eval TEXT
  command eval TEXT
  ( trap TEXT EXIT )
  bash <<< TEXT
  echo TEXT | bash
  find . -maxdepth 0 -exec sh -c TEXT \;
  flock -s . -c TEXT`;

/** These hide the command from any reader, so the most that can be done is to ask. */
const DISGUISES = lines`
  C=TEXT; eval "$C"
  C=TEXT; bash -c "$C"
  printf %s TEXT | cat | bash
  source <(printf %s TEXT)
  bash /dev/stdin <<< TEXT
  printf %s TEXT | xargs -0 bash -c
  printf %s TEXT | xargs -0 -I @@ bash -c @@
  bash -c 'eval "$1"' _ TEXT
  S=bash; $S -c TEXT
  O=-c; bash $O TEXT`;

const SPELLINGS = [
  (word) => word,
  (word) => `"${word}"`,
  (word) => `\\${word}`,
  (word) => `${word[0]}''${word.slice(1)}`,
  (word) => `${word[0]}\\\n${word.slice(1)}`,
];

function disguised(words, wrappers, prefixes = PREFIXES) {
  const spelt = fc.tuple(...words.map((word) => fc.constantFrom(...SPELLINGS).map((spell) => spell(word))));
  const some = (templates, maxLength) => fc.array(fc.constantFrom(...templates), { maxLength });
  return fc
    .tuple(spelt, fc.constantFrom(' ', ' \t '), some(prefixes, 3), some(wrappers, 4))
    .map(([parts, gap, inner, outer]) =>
      [...inner, ...outer].reduce((line, template) => fill(template, line), parts.join(gap)),
    );
}

const policies = (pattern) => [
  judge({ root, mode: 'full-access', rules: [commandRule('deny', pattern)] }),
  judge({ root, rules: [commandRule('allow', '.*'), commandRule('deny', pattern)] }),
];

const holds = (commands, check, numRuns = RUNS) => fc.assert(fc.asyncProperty(commands, check), { seed: 3, numRuns });

test('a denied command is denied however it is quoted, joined or wrapped', async () => {
  const prefixes = [...PREFIXES, 'sudo -u root CMD', 'doas CMD', 'busybox CMD', 'chroot /srv CMD'];
  const judges = [...policies('^git clean\\b'), ...policies('git\\s+clean')];
  await holds(disguised(['git', 'clean', '-fd'], JOINS, prefixes), async (line) => {
    for (const decide of judges) expect(await decide(line)).toBe('deny');
  });
});

test('no disguise makes a denied command allowed', async () => {
  const judges = policies('^git clean');
  await holds(disguised(['/usr/bin/git', 'clean'], [...JOINS, ...DISGUISES, ...DISGUISES]), async (line) => {
    for (const decide of judges) expect(await decide(line)).not.toBe('allow');
  });
});

test('the floor holds however its commands are quoted, joined or wrapped', async () => {
  const decide = judge({ root, mode: 'full-access' });
  const commands = ['rm -rf /etc', 'reboot', 'dd of=/dev/sda', 'kill -9 -1'].map((line) =>
    disguised(line.split(' '), JOINS),
  );
  await holds(fc.oneof(...commands), async (line) => {
    expect(await decide(line)).toBe('deny');
  });
});

test('any text gets a decision, and never an error', async () => {
  const pieces = [...'\'"`$(){}[]<>|&;\\\n #=!*~-', 'ls', 'sh -c ', 'env ', 'cd ', '<<', 'xargs ', 'git '];
  const decide = judge({ root, mode: 'full-access' });
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => parts.join(''));
  await holds(text, async (line) => {
    expect(await decide(line)).not.toBe('deny');
  });
});

const HAS_TOOLS = hasProgram(
  'flock, setsid, stdbuf or timeout',
  spawnSync('bash', ['-c', 'type flock setsid stdbuf timeout']).status === 0,
);

// Keeps the templates honest. The marker only makes an empty file in the scratch folder.
test.skipIf(!HAS_TOOLS)(
  'bash really runs the command in every template (needs bash, coreutils and util-linux)',
  async () => {
    const MARK = join(root, 'mark');
    chmodSync(join(root, 'bin/marker'), 0o755);
    const [decide] = policies('^marker go');
    for (const line of [...PREFIXES, ...JOINS, ...DISGUISES].map((template) => fill(template, 'marker go'))) {
      rmSync(MARK, { force: true });
      spawnSync('bash', ['-c', line], { cwd: root, env: { MARK, PATH: `${root}/bin:/usr/bin:/bin` }, input: '' });
      expect([line, existsSync(MARK)]).toEqual([line, true]);
      expect(await decide(line)).not.toBe('allow');
    }
  },
);
