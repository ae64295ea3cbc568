export { busContract } from './testing/bus-contract.ts';
export { recordStoreContract } from './testing/record-store-contract.ts';
export { runQueueContract } from './testing/run-queue-contract.ts';
export { tokenStoreContract } from './testing/token-store-contract.ts';
