import { useEffect, useRef, useState } from 'react';
import { useDark } from '../client/preferences.ts';
import { showError } from '../client/toasts.ts';
import type { RemoteScreen } from './remote-screen.ts';

interface Props {
  id: number;
  shown: boolean;
  spoken: boolean;
  /** Called once xterm has loaded. What it returns is called when the view goes away. */
  onReady(id: number, screen: RemoteScreen): () => void;
}

export function TerminalView({ id, shown, spoken, onReady }: Props) {
  const element = useRef<HTMLDivElement>(null);
  const [screen, setScreen] = useState<RemoteScreen>();
  const dark = useDark();

  useEffect(() => {
    let made: RemoteScreen | undefined;
    let gone = false;
    import('./remote-screen.ts')
      .then(({ RemoteScreen }) => {
        if (gone || !element.current) return;
        made = new RemoteScreen(id, element.current);
        setScreen(made);
      })
      .catch(showError);
    return () => {
      gone = true;
      made?.dispose();
    };
  }, [id]);

  useEffect(() => screen && onReady(id, screen), [id, screen, onReady]);

  useEffect(() => screen?.setSpoken(spoken), [screen, spoken]);

  useEffect(() => {
    // By the next frame the page's colours have changed too.
    const frame = requestAnimationFrame(() => screen?.setDark(dark));
    return () => cancelAnimationFrame(frame);
  }, [screen, dark]);

  return (
    <div
      ref={element}
      hidden={!shown}
      data-terminal={shown ? 'shown' : 'hidden'}
      className="absolute inset-y-1 right-0 left-2 overflow-hidden [&_.xterm-viewport]:bg-page!"
    />
  );
}
