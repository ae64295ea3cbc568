export { auditStoreContract } from './testing/audit-store-contract.ts';
export { budgetStoreContract } from './testing/budget-store-contract.ts';
export { busContract } from './testing/bus-contract.ts';
export { recordStoreContract } from './testing/record-store-contract.ts';
export { runQueueContract } from './testing/run-queue-contract.ts';
export { tokenStoreContract } from './testing/token-store-contract.ts';
export { webhookStoreContract } from './testing/webhook-store-contract.ts';
