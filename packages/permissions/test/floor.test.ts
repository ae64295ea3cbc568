import { createPermissionEngine } from '@reins/permissions';
import { expect, test } from 'vitest';
import { folderWith, judge, lines, shell, write } from './support.ts';

// These lines are only ever judged.
const root = folderWith({ system: '-> /etc' });
const options = { root, home: '/home/ada', mode: 'full-access', rules: [{ tool: '*', action: 'allow' }] };
const decide = judge(options);

test.each(lines`
  rm -rf /
  rm -r --no-preserve-root //
  rm / -R
  rm -rf /*
  rm -rf /e*
  rm -rf /tmp/..
  rm -rf /{tmp/x,usr}
  rm -rf /etc/ssh
  rm -rf /var
  rm -rf /home/*
  rm -rf ~
  rm -rf ~/*
  rm -rf ~root
  rm -rf "$HOME"
  rm -rf ＄{HOME}/
  rm -rf system/
  cd / && rm -rf *
  cd; rm -rf .
  find / -delete
  find ~ -type f -exec rm {} +
  sudo -u root timeout -s KILL 5 \rm -rf '/'
  echo "$(sh -c 'r""m -rf /')"
  cat <<END⏎´reboot´⏎END
  bash <<< 'rm -rf /'
  mkfs.ext4 /dev/sda1
  parted /dev/nvme0n1 mklabel gpt
  wipefs -a /dev/sd*
  dd if=/dev/zero of=/dev/sda
  cat x > /dev/vda
  echo x | sudo tee /dev/sda
  :(){ :|:& };:
  function f { f & f; }; f
  kill -9 -1
  kill -s KILL -- -1
  killall5
  pkill -9 -f .
  shutdown -h now
  /sbin/reboot
  init 0
  systemctl --force poweroff`)('denies %j in every mode', async (line) => {
  for (const mode of ['full-access', 'workspace-write', 'read-only', 'plan']) {
    const decision = await createPermissionEngine({ ...options, mode }).decide(shell(line));
    expect(decision.action).toBe('deny');
    if (mode === 'full-access') expect(decision.source).toBe('floor');
  }
});

test.each(lines`
  rm -rf "$DIR"/
  rm $FLAGS /
  cd "$DIR" && rm -rf *
  ls | xargs rm -rf
  dd if=x of=$DISK
  ssh box reboot`)('asks about %j, whose target is not known', async (line) => {
  expect(await decide(line)).toBe('ask');
});

test.each(lines`
  rm -rf build/* node_modules /tmp/scratch ~/project/dist ~/*.log
  rm -rf system
  rm -rf '~'
  rm "$FILE"
  cd / && ls; cd /tmp/scratch && rm -rf *
  (cd /; ls); rm -rf *
  find ~ -name '*.pyc' -delete
  echo rm -rf /
  git commit -m 'rm -rf / and reboot'
  sudo -n grep shutdown /var/log/syslog
  cat <<'END'⏎$(reboot)⏎END
  ls # ; reboot
  npm run shutdown
  systemctl status reboot
  fdisk -l /dev/sda
  dd if=/dev/sda of=backup.img
  dd if=x of=/dev/null
  kill -1 1234
  pkill node
  f() { f; }`)('leaves %j alone', async (line) => {
  expect(await decide(line)).toBe('allow');
});

test('a project under a system folder can still clean up', async () => {
  expect(await judge({ ...options, root: '/usr/src/app' })('rm -rf dist')).toBe('allow');
});

test('a file tool cannot overwrite a disk either', async () => {
  expect(await decide(write('/dev/sda'))).toBe('deny');
});

test.each([
  ["find . -name '*.pyc' -exec rm {} \\;", 'allow'],
  ['find src /tmp/build -name __pycache__ -exec rm -rf {} +', 'allow'],
  ['find / -name etc -exec rm -rf {} +', 'ask'],
  ['find system/ -name ssh -exec rm -rf {} +', 'ask'],
  ['find -L . -name ssh -exec rm -rf {} +', 'ask'],
  ['find "$DIR" -name ssh -exec rm -rf {} +', 'ask'],
  ['find . -name x -exec rm -rf {}/../.. \\;', 'ask'],
  ['find . -name x -exec rm -rf {} /etc \\;', 'deny'],
])('what find hands to rm is judged by where it starts: %s', async (line, action) => {
  expect(await decide(line)).toBe(action);
});
