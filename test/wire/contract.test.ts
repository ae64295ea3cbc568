import { llmClientContract } from '@reins/core/testing';
import { describe, test } from 'vitest';
import { scriptFor } from './contract-replies.mjs';
import { endpoint, FORMATS } from './endpoint.mjs';

describe.for(FORMATS)('%s', (format) => {
  const cases = llmClientContract(async (replies, apiKey) => {
    const { client, raw } = await endpoint(format, scriptFor(format, replies, apiKey), { apiKey });
    return { client, requests: () => raw };
  });
  for (const { name, run } of cases) test(name, run);
});
