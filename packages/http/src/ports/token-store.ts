/** A bearer token as it is kept. The token itself is never stored. */
export interface TokenRecord {
  /** Names the token in lists and to `revoke`. It grants nothing. */
  id: string;
  /** SHA-256 of the token, in hex. */
  hash: string;
  tenant: string;
  user: string;
  canApprove: boolean;
  /** Epoch milliseconds. */
  createdAt: number;
}

/** A change is seen at once by every process, so nothing may be cached. */
export interface TokenStore {
  add(token: TokenRecord): Promise<void>;
  find(hash: string): Promise<TokenRecord | undefined>;
  /** Oldest first. */
  list(): Promise<TokenRecord[]>;
  /** Erases the token. False when none has this id. */
  revoke(id: string): Promise<boolean>;
}
