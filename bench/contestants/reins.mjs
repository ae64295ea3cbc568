// Reins: one Agent per session, with argument validation, the permission engine and `authorize` on.
import { openaiChat } from '@reins/provider-openai';
import { reinsContestant } from '../lib/reins.mjs';

export const createSession = reinsContestant(openaiChat);
