import type { ITheme } from '@xterm/xterm';

/** The page's own colours, as a terminal palette. */
export function terminalTheme(dark: boolean): ITheme {
  const style = getComputedStyle(document.documentElement);
  const color = (name: string) => style.getPropertyValue(`--color-${name}`).trim();
  const cyan = dark ? '#6fcbd4' : '#0f6a78';
  return {
    background: color('page'),
    foreground: color('ink'),
    cursor: color('ink'),
    cursorAccent: color('page'),
    selectionBackground: `${color('accent')}55`,
    scrollbarSliderBackground: color('line'),
    black: color(dark ? 'raised' : 'ink'),
    red: color('bad'),
    green: color('good'),
    yellow: color('warn'),
    blue: color('accent'),
    magenta: color('rare'),
    cyan,
    white: color(dark ? 'ink' : 'line'),
    brightBlack: color('dim'),
    brightRed: color('bad'),
    brightGreen: color('good'),
    brightYellow: color('warn'),
    brightBlue: color('accent'),
    brightMagenta: color('rare'),
    brightCyan: cyan,
    brightWhite: '#ffffff',
  };
}
