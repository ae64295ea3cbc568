import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { hasProgram } from '../../test/support/programs.ts';

const executablePath = ['/usr/bin/chromium', '/usr/bin/chromium-browser'].find(existsSync);

async function startShop() {
  const options = { env: { ...process.env, PORT: '0' }, stdio: ['ignore', 'pipe', 'inherit'] };
  const child = spawn(process.execPath, ['--conditions=reins-source', `${import.meta.dirname}/main.ts`], options);
  const exited = once(child, 'exit');
  onTestFinished(() => child.kill() && exited);
  const [greeting] = await Promise.race([once(child.stdout, 'data'), exited]);
  const [shopUrl, consoleUrl, token] = String(greeting).match(/(?<=: )\S+/g);
  return { shopUrl, consoleUrl, token };
}

test.runIf(hasProgram('Chromium', executablePath))(
  'a refund waits, is approved in the console, and appears in the chat',
  async () => {
    const [{ shopUrl, consoleUrl, token }, browser] = await Promise.all([
      startShop(),
      chromium.launch({ executablePath }),
    ]);
    onTestFinished(() => browser.close());
    const [chat, desk] = [await browser.newPage(), await browser.newPage()];
    const faults = [];
    chat.on('pageerror', (error) => faults.push(error.message));
    const sees = (text) => chat.getByText(text).waitFor();
    const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
    async function say(text) {
      await chat.getByLabel('Message').fill(text);
      await press(chat, 'Send');
    }

    await chat.goto(shopUrl);
    await say('Refund order 8');
    await press(chat, 'Yes, refund it');
    await sees('I have refunded $18 on order 8.');
    await say('Refund order 9');
    await sees('I cannot find that order.');
    await say('Refund $200 of order 7');
    await sees('needs a manager');
    await press(chat, 'Stop');
    await sees('Not approved');

    await say('Refund $300 of order 7');
    await sees('needs a manager');
    await chat.reload();
    await sees('needs a manager');
    await sees('I have refunded $18 on order 8.');
    expect(await chat.getByRole('button', { name: 'Yes, refund it' }).count()).toBe(0);
    chat.on('load', () => faults.push('The page was loaded again.'));

    await desk.goto(consoleUrl);
    await desk.getByLabel('Token', { exact: true }).fill(token);
    await press(desk, 'Sign in');
    await desk.getByRole('link', { name: /^Approvals/ }).click();
    await press(desk, 'Approve');
    await sees('I have refunded $300 on order 7.');

    await press(chat, 'Try again');
    await say('Show my orders');
    await sees('Order 7: Espresso machine, with $340 to refund.');
    expect(await chat.getByText('I have refunded $300').count()).toBe(1);
    expect(faults).toEqual([]);
  },
  120_000,
);
