// The `reins` contestant on the Responses protocol.
import { openaiResponses } from '@reins/provider-openai';
import { reinsContestant } from '../lib/reins.mjs';

export const createSession = reinsContestant(openaiResponses);
