/** `limited` means that Rookery works, less one feature. The text of anything but `ok` says how to mend it. */
export interface Finding {
  state: 'ok' | 'limited' | 'broken';
  text: string;
}

export const ok = (text: string): Finding => ({ state: 'ok', text });
export const limited = (text: string): Finding => ({ state: 'limited', text });
export const broken = (text: string): Finding => ({ state: 'broken', text });
