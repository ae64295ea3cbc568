// The `reins` contestant on the Anthropic Messages protocol.
import { anthropicMessages } from '@reins/provider-anthropic';
import { reinsContestant } from '../lib/reins.mjs';

export const createSession = reinsContestant(anthropicMessages);
