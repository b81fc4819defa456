import { useCallback, useEffect, useEffectEvent, useState } from 'react';
import { messageOf } from '../../lib/errors.ts';
import type { TerminalInfo } from '../../lib/terminal.ts';
import { onMessage, request, whenOnline } from '../client/socket.ts';
import { load, save } from '../client/storage.ts';

/** A folder's terminals, and which of them this tab shows. Once `wanted`, there is a shell among them. */
export function useTerminals(folder: string, wanted: boolean, onShow?: () => void) {
  const [terminals, setTerminals] = useState<TerminalInfo[]>();
  const [chosen, setChosen] = useState(() => load<number | null>('terminal', null));
  const [problem, setProblem] = useState<string>();
  const reveal = useEffectEvent(() => onShow?.());

  const choose = useCallback((id: number) => {
    setChosen(id);
    save('terminal', id);
  }, []);

  useEffect(
    () =>
      onMessage((message) => {
        if (message.type !== 'terminals' || message.folder !== folder) return;
        setTerminals(message.terminals);
        // Keys that are being typed into a shell must not land in another terminal.
        if (message.show === undefined || document.activeElement?.closest('.xterm')) return;
        choose(message.show);
        reveal();
      }),
    [folder, choose],
  );

  useEffect(() => {
    if (!wanted) return;
    return whenOnline(() => {
      request('terminal.list', { folder }).then(setTerminals, (error) => setProblem(messageOf(error)));
    });
  }, [folder, wanted]);

  const active = terminals?.find(({ id }) => id === chosen) ?? terminals?.[0];
  return { terminals, active, choose, problem };
}
