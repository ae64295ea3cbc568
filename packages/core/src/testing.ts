export { type ContractCase, ensure, ensureEqual, ensureRejects } from './testing/contract.ts';
export { type ScriptedClient, type ScriptedReply, type ScriptStep, scriptedClient } from './testing/scripted-client.ts';
export { sessionStoreContract } from './testing/session-store-contract.ts';
