import { describe, test } from 'vitest';
import cases from './cases.mjs';
import { endpoint, FORMATS } from './endpoint.mjs';
import { playCase } from './play-case.mjs';

describe.for(FORMATS)('%s', (format) => {
  test.for(Object.entries(cases[format]))('%s', async ([, wireCase]) => {
    await playCase(await endpoint(format, wireCase.replies), wireCase);
  });
});
