import { Agent } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { expect, test } from 'vitest';

function offeredSchema(parameters) {
  const tools = [{ name: 'look', description: '', parameters, execute: () => '' }];
  return new Agent({ llmClient: scriptedClient([]), tools }).tools[0].parameters;
}

test('tools that share a frozen schema share its compiled form', () => {
  const schema = Object.freeze({ type: 'object' });
  expect(offeredSchema(schema)).toBe(offeredSchema(schema));
});

test('a schema that is not frozen is read again for each tool', () => {
  const schema = { type: 'object', required: [] };
  offeredSchema(schema);
  schema.required.push('id');
  expect(offeredSchema(schema).required).toEqual(['id']);
});
