/** What the harness saw a helper do. The model writes none of it. */
export interface Receipt {
  status: 'complete' | 'partial' | 'failed';
  /** Why it is not complete. */
  reason?: string;
  read: string[];
  readInPart: string[];
  unread: { path: string; reason: string }[];
  /** Citations, quotations, claims and values that what it read does not bear out. */
  flags: string[];
  steps: number;
  tokensRead: number;
  tokensReturned: number;
}
