// Reins with every session journalled to one SQLite file.
import { join } from 'node:path';
import { openaiChat } from '@reins/provider-openai';
import { sqliteSessionStore } from '@reins/sessions';
import { reinsContestant } from '../lib/reins.mjs';
import { scratchFolder } from '../lib/scratch.mjs';

export const createSession = reinsContestant(openaiChat, () => ({
  sessionStore: sqliteSessionStore(join(scratchFolder(), 'sessions.db')),
}));
