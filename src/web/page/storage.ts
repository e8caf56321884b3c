// What the browser keeps between visits.
//
// Version 1 is `{version, past, present}`, where each state is a `Work`. Every later release must open it.

import type { Work } from "./protocol";

export interface Saved {
  past: Work[];
  present: Work;
}

const KEY = "flowsat";
const VERSION = 1;
const MOST_PAST = 20;

/** `check` throws if a state is unusable. What cannot be read is set aside, and never written over. */
export function load(check: (work: Work) => void, warn: (text: string) => void): Saved | undefined {
  let text: string | null = null;
  try {
    text = localStorage.getItem(KEY);
    if (text === null) return undefined;
    const { version, past, present } = JSON.parse(text) as Saved & { version: unknown };
    if (version !== VERSION) throw new Error("another version");
    [...past, present].forEach(check);
    return { past, present };
  } catch {
    if (text !== null) {
      const aside = `${KEY}, set aside ${new Date().toISOString()}`;
      keep(aside, text);
      warn(`The saved board could not be read. It is kept in this browser's storage as "${aside}".`);
    }
    return undefined;
  }
}

/** Returns whether the browser took it. */
export function save({ past, present }: Saved): boolean {
  return keep(KEY, JSON.stringify({ version: VERSION, past: past.slice(-MOST_PAST), present }));
}

function keep(key: string, text: string): boolean {
  try {
    localStorage.setItem(key, text);
    return true;
  } catch {
    return false;
  }
}
