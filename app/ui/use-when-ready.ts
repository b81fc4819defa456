import { useEffect, useState } from 'react';

/** Gives a function that runs `action` now, or as soon as `ready` holds. A fast typist outruns the server's reply. */
export function useWhenReady(ready: boolean, action: () => void): () => void {
  const [wanted, setWanted] = useState(false);
  useEffect(() => {
    if (!wanted || !ready) return;
    setWanted(false);
    queueMicrotask(action);
  });
  return () => (ready ? action() : setWanted(true));
}
