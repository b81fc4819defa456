import type { Unit } from '../layout/units.ts';

/** A reason why a record does not support a claim. */
export interface Fault {
  /** The source says otherwise; it lacks something that the claim needs; or it cannot be told. */
  kind: 'contradicted' | 'missing' | 'doubtful';
  about: 'amount' | 'currency' | 'date' | 'number' | 'id' | 'name' | 'quotation' | 'negation' | 'wording';
  reason: string;
  /** What the source says in its place. */
  unit?: Unit;
}
