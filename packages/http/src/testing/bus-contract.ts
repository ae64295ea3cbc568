import type { Awaitable } from '@reins/core';
import { type ContractCase, ensureEqual } from '@reins/core/testing';
import { type Bus, MAX_BUS_BYTES } from '../ports/bus.ts';
import { casesOf, eventually, type KitOptions } from './cases.ts';

function listen(bus: Bus, topic: string) {
  const heard: string[] = [];
  return { heard, stop: bus.subscribe(topic, (message) => heard.push(message)) };
}

/** `open` gives the two ends of one bus, as two processes would hold them. A bus for one process gives itself twice. */
export function busContract(open: () => Awaitable<[Bus, Bus]>, options: KitOptions = {}): ContractCase[] {
  return casesOf(open, {
    async 'reaches both ends once and in order, equal messages too'([near, far]) {
      const listeners = [listen(near, 'a'), listen(far, 'a'), listen(far, 'a')];
      const sent = [...Array.from({ length: 300 }, (_, index) => String(index >> 1)), 'last'];
      for (const message of sent) near.publish('a', message);
      for (const { heard } of listeners) {
        await eventually(() => heard.includes('last'), 'every listener hears the last message', options);
        ensureEqual(heard, sent, 'what a listener heard');
      }
    },
    async 'keeps topics apart, and stops when told'([near, far]) {
      const [gone, other, staying] = [listen(far, 'a'), listen(far, 'ab'), listen(far, 'a')];
      gone.stop();
      near.publish('error', 'nobody listens');
      near.publish('a', 'hello');
      await eventually(() => staying.heard.length > 0, 'the listener that stayed hears it', options);
      ensureEqual([gone.heard, other.heard], [[], []], 'what the others heard');
    },
    async 'carries any text up to the limit'([near, far]) {
      const topic = `o'neil "%\\ 李`;
      const room = MAX_BUS_BYTES - Buffer.byteLength(topic);
      const sent = ['', `'; --\n🙂`, '"'.repeat(room), '李'.repeat(Math.floor(room / 3))];
      const { heard } = listen(far, topic);
      for (const message of sent) near.publish(topic, message);
      await eventually(() => heard.length >= sent.length, 'odd and long messages arrive', options);
      ensureEqual(heard, sent, 'the messages');
    },
  });
}
