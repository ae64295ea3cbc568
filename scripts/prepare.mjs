// npm runs this when it installs the repository from a git URL. It lays out the CLI's packages under dist/ as an
// install from tarballs would, for the root's `bin`. Their other dependencies are the root's `dependencies`.
import { execFileSync, execSync } from 'node:child_process';
import { cpSync, existsSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { root, withDependencies } from './lib/workspace.mjs';

// pnpm runs it too, at each install of the workspace, which has no use for it.
if (basename(process.env.npm_execpath ?? '').startsWith('pnpm')) process.exit(0);

const scripts = join(root, 'scripts');
const dist = join(root, 'dist');
const parts = withDependencies('@reins/cli');

if (!existsSync(join(scripts, 'node_modules/rolldown'))) {
  // The flags undo what a global install passes down through the environment.
  execSync('npm install --prefix . --no-global --location=project --no-package-lock --ignore-scripts', {
    cwd: scripts,
    stdio: 'inherit',
  });
}
const folders = parts.map(({ folder }) => folder);
execFileSync(process.execPath, [join(scripts, 'build-package.mjs'), '--bundle-only', ...folders], { stdio: 'inherit' });

rmSync(dist, { recursive: true, force: true });
for (const { name, folder, files } of parts) {
  for (const path of ['package.json', ...files.filter((file) => file !== 'src')]) {
    cpSync(join(folder, path), join(dist, 'node_modules', name, path), { recursive: true });
  }
}
cpSync(join(root, 'apps/cli/bin/reins.js'), join(dist, 'reins.js'));
