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
const LATEST_STEPS = 20;
const EARLIER_BOARDS = 20;

export class Shelf {
  /** What this tab last read or wrote. Anything else there is another tab's, or unreadable. */
  private known: string | null = null;

  /** `check` throws if a state is unusable. */
  constructor(
    private readonly check: (work: Work) => void,
    private readonly warn: (text: string) => void,
  ) {}

  /** What is there, unless this tab has seen it. Throws if that can be neither read nor set aside. */
  news(): Saved | undefined {
    const text = localStorage.getItem(KEY);
    if (text === null || text === this.known) return undefined;
    const saved = this.parse(text);
    if (!saved) {
      const aside = `${KEY}, set aside ${new Date().toISOString()}`;
      localStorage.setItem(aside, text);
      this.warn(`The saved board could not be read. It is kept in this browser's storage as "${aside}".`);
    }
    this.known = text;
    return saved;
  }

  /** Keeps the latest steps, and before them the last state of each board. Throws if the browser refuses. */
  save({ past, present }: Saved) {
    const earlier = past
      .slice(0, -LATEST_STEPS)
      .filter((work, index) => JSON.stringify(work.draft) !== JSON.stringify(past[index + 1]?.draft));
    const text = JSON.stringify({
      version: VERSION,
      past: [...earlier.slice(-EARLIER_BOARDS), ...past.slice(-LATEST_STEPS)],
      present,
    });
    localStorage.setItem(KEY, text);
    this.known = text;
  }

  private parse(text: string): Saved | undefined {
    const isUsable = (work: Work) => succeeds(() => this.check(work));
    try {
      const { version, past, present } = JSON.parse(text) as Saved & { version: unknown };
      return version === VERSION && isUsable(present) ? { past: past.filter(isUsable), present } : undefined;
    } catch {
      return undefined;
    }
  }
}

export function succeeds(action: () => void): boolean {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}
