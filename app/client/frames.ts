// When a key is pressed while a frame is pending, Chromium holds the socket's messages back until it is drawn, and the
// terminal's echo is a frame late. So while someone types there, the chat asks for no frames and shares the echo's.

const TYPING_MS = 150;

let typedAt = Number.NEGATIVE_INFINITY;
const waiting: (() => void)[] = [];
let timer: number | undefined;

export function onNextFrame(callback: () => void): void {
  waiting.push(callback);
  if (performance.now() - typedAt > TYPING_MS) requestFrames();
  else timer ??= window.setTimeout(requestFrames, TYPING_MS);
}

export function noteTyping(): void {
  typedAt = performance.now();
}

export function requestFrames(): void {
  clearTimeout(timer);
  timer = undefined;
  for (const callback of waiting.splice(0)) requestAnimationFrame(callback);
}
