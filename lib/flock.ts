export interface FlockWorker {
  callsign: string;
  role: string;
  brief: string;
  phase: number;
}

export type FlockVerdict = 'passed' | 'revised' | 'not_verified' | 'declined';
