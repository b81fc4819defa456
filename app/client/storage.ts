// This origin's local storage, as JSON. It can be full or switched off, and the page works without it.
const PREFIX = 'rookery.';

export function load<Value>(key: string, fallback: Value): Value {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key) ?? 'null') ?? fallback;
  } catch {
    return fallback;
  }
}

/** `undefined` removes the key. */
export function save(key: string, value: unknown): void {
  try {
    if (value === undefined) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch (error) {
    console.warn(`Could not keep ${key} in this browser.`, error);
  }
}
