// What the browser keeps between visits. docs/page.md has the formats, which every later release must open.

import type { Draft, Drawn, Work } from "./protocol";

export interface Saved {
  past: Work[];
  present: Work;
  future: Work[];
}

const KEY = "flowsat";
const [PLAYS, PACK] = [`${KEY} plays`, `${KEY} pack `];
const VERSION = 2;
const LATEST_STEPS = 20;
const EARLIER_BOARDS = 20;
const MOST_PLAYS = 400;

/** Whatever order its parts were added in. */
const nameOf = ({ width, height, tiling, dots, bridges, holes, walls, warps }: Draft) => {
  const labelled = dots.map(({ label, cell }) => [label, cell]);
  const sorted = (list: unknown[]) => list.map((part) => JSON.stringify(part)).sort();
  return [width, height, tiling, ...[labelled, bridges, holes, walls, warps].map(sorted)].join(" ");
};

export class Shelf {
  /** What this tab last read or wrote. Anything else there is another tab's, or unreadable. */
  private known: string | null = null;
  /** These also serve where the browser stores nothing. */
  private plays = new Map<string, Drawn>();
  private readonly packs = new Map<string, Uint8Array>();

  /** `check` throws if a state is unusable. */
  constructor(
    private readonly check: (work: Work) => void,
    private readonly warn: (text: string) => void,
  ) {}

  /** What this very tab had before a reload. */
  own(): Saved | undefined {
    const text = sessionStorage.getItem(KEY);
    if (text === localStorage.getItem(KEY)) return this.news();
    return text === null ? undefined : this.parse(text);
  }

  /** What any tab saved last, unless this tab has seen it. Throws if that can be neither read nor set aside. */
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
  save({ past, present, future }: Saved) {
    const earlier = past
      .slice(0, -LATEST_STEPS)
      .filter((work, index) => JSON.stringify(work.draft) !== JSON.stringify(past[index + 1]?.draft));
    const text = JSON.stringify({
      version: VERSION,
      past: [...earlier.slice(-EARLIER_BOARDS), ...past.slice(-LATEST_STEPS)],
      present,
      future: future.slice(-LATEST_STEPS),
    });
    localStorage.setItem(KEY, text);
    this.known = text;
    sessionStorage.setItem(KEY, text);
  }

  /** Makes this what the tab comes back to, whatever other tabs do. */
  claim() {
    if (this.known !== null && sessionStorage.getItem(KEY) === null) sessionStorage.setItem(KEY, this.known);
  }

  /** Keeps the play on a board that is left, and gives the one that was left on the `next`. */
  swapPlay({ draft, lines, crosses }: Work, next: Draft): Drawn {
    succeeds(() => (this.plays = new Map(JSON.parse(localStorage.getItem(PLAYS) ?? "") as [string, Drawn][])));
    const wasKept = this.plays.delete(nameOf(draft));
    if (lines.length + crosses.length > 0) this.plays.set(nameOf(draft), { lines, crosses });
    if (wasKept || this.plays.has(nameOf(draft)))
      succeeds(() => localStorage.setItem(PLAYS, JSON.stringify([...this.plays].slice(-MOST_PLAYS))));
    return this.plays.get(nameOf(next)) ?? { lines: [], crosses: [] };
  }

  /** Gives the name under which a file of puzzles is kept. Of the others, only those that are `wanted` stay. */
  keepPack(bytes: Uint8Array, wanted: (string | undefined)[]): string {
    const name = Date.now().toString(36);
    this.packs.set(name, bytes);
    const isKept = succeeds(() => {
      const names = Object.keys(localStorage).filter((key) => key.startsWith(PACK));
      const old = names.sort().slice(0, -2);
      old.filter((key) => !wanted.includes(key.slice(PACK.length))).forEach((key) => localStorage.removeItem(key));
      localStorage.setItem(PACK + name, Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    });
    if (!isKept) this.warn("This browser cannot keep the file. After a reload, open it again to turn its pages.");
    return name;
  }

  pack(name: string): Uint8Array {
    const text = this.packs.has(name) ? "" : localStorage.getItem(PACK + name);
    if (text === null) throw new Error("This browser no longer has the file. Open it again to turn its pages.");
    return this.packs.get(name) ?? Uint8Array.from(text, (byte) => byte.charCodeAt(0));
  }

  private parse(text: string): Saved | undefined {
    const usable = (works: Work[]) =>
      works.map((work) => ({ ...{ crosses: [] }, ...work })).filter((work) => succeeds(() => this.check(work)));
    try {
      const { version, past, present, future = [] } = JSON.parse(text) as Partial<Saved> & { version: unknown };
      const [work] = usable(present ? [present] : []);
      const isKnown = version === 1 || version === VERSION;
      return isKnown && work && past ? { past: usable(past), present: work, future: usable(future) } : undefined;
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
