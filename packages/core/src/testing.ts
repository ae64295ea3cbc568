export { type ContractCase, ensure, ensureEqual, ensureRejects } from './testing/contract.ts';
export { extensionContract } from './testing/extension-contract.ts';
export {
  llmClientContract,
  type StageClient,
  type StagedClient,
  type StagedReply,
} from './testing/llm-client-contract.ts';
export { type PermissionEngineSubject, permissionEngineContract } from './testing/permission-engine-contract.ts';
export { type ScriptedClient, type ScriptedReply, type ScriptStep, scriptedClient } from './testing/scripted-client.ts';
export { sessionStoreContract } from './testing/session-store-contract.ts';
export { type FarEnd, transportContract } from './testing/transport-contract.ts';
