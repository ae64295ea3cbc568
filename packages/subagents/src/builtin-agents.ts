import { TOOL_NAMES } from '@reins/node-kit';
import type { AgentDefinition } from './definitions.ts';

export const BUILTIN_AGENTS: readonly AgentDefinition[] = [
  {
    name: 'codebase-investigator',
    description:
      'Explores the codebase to answer a question about it: where something lives, how it works, or why it fails. ' +
      'Use it when the answer takes many files to find.',
    instructions:
      'You investigate a codebase, and change nothing in it. Search widely first, then read the files that matter, ' +
      'and follow calls to their definitions. Use the shell only to look. Give the answer first, then the evidence ' +
      'as path:line references, and say what you could not confirm.',
    tools: [
      TOOL_NAMES.readFile,
      TOOL_NAMES.listDirectory,
      TOOL_NAMES.glob,
      TOOL_NAMES.searchFileContent,
      TOOL_NAMES.runShellCommand,
    ],
    maxTurns: 100,
  },
  {
    name: 'generalist',
    description:
      'Carries out a self-contained task of several steps with your tools, so that its details stay out of your context.',
    instructions:
      'You carry out one task from start to finish. Do what it asks and no more, and check your work. ' +
      'Report what you did, what you changed, and whatever is left undone.',
    maxTurns: 100,
  },
];
