// A link holds a board and its rules after the `#`, which no server is sent.
//
// Version 1 is `#v=1&rules=RULES&board=TEXT`: the rules' names with commas between, and the board in the native format.
// Every later release must open it.

import type { Rules } from "./protocol";

const RULES = ["covers_board", "no_zigzag"] as const;

export function writeLink(board: string, rules: Rules): string {
  const address = new URL(location.href);
  address.hash = new URLSearchParams({ v: "1", rules: RULES.filter((rule) => rules[rule]).join(), board }).toString();
  return address.href;
}

export const CUT_SHORT =
  "This link is cut short, as some apps do to long ones. Ask for the whole link, or for the puzzle's text.";

/** The fields of a link in one line of text. A chat may have put words before it, and the end of a sentence after its last row. */
export const linkIn = (text: string) => /^.*?#(v=\S*).*$/.exec(text.trim())?.[1]?.replace(/%0A\)?[.,!]?$/, "%0A");

export function readLink(link: string): { board: string; rules: Rules } {
  const fields = new URLSearchParams(link);
  const [board, named] = [fields.get("board"), fields.get("rules")?.split(",").filter(Boolean)];
  if (Number(fields.get("v")) > 1) throw new Error("This link is from a later version of the page.");
  // The first line is the size, which alone could pass for a board.
  if (fields.get("v") !== "1" || !board || !named || /^\d+ ?\d*\n?$/.test(board)) throw new Error(CUT_SHORT);
  const unknown = named.find((name) => !RULES.some((rule) => rule === name));
  if (unknown) throw new Error(`This link names an unknown rule, "${unknown}".`);
  return { board, rules: { covers_board: named.includes("covers_board"), no_zigzag: named.includes("no_zigzag") } };
}
