const FRAME_MS = 1000 / 60;
const ASK_AHEAD_MS = 3;
/** After this long with no frame, the screen's rhythm is no longer known. */
const RHYTHM_MS = 200;

let lastFrameAt = Number.NEGATIVE_INFINITY;

/**
 * `requestAnimationFrame`, asked for just before that frame is due. When a key is pressed while a frame is pending,
 * Chromium holds back the socket's messages until it has been drawn, so a streaming chat would make every echo in the
 * terminal a frame late. So would any CSS animation, which is why the page has none.
 */
export function onNextFrame(callback: () => void): void {
  const ask = () =>
    requestAnimationFrame((at) => {
      lastFrameAt = at;
      callback();
    });
  const since = performance.now() - lastFrameAt;
  const wait = since < RHYTHM_MS ? FRAME_MS - (since % FRAME_MS) - ASK_AHEAD_MS : 0;
  if (wait >= 1) setTimeout(ask, wait);
  else ask();
}
