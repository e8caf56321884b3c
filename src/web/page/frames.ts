// A step as the pictures that tell it: any assumption, a supposition move by move, and then what follows.

import type { Desk } from "./desk";
import { sentence } from "./dom";
import type { Marks } from "./picture";
import type { Edges, Rating, Step } from "./protocol";

export interface Frame {
  title: string;
  text: string;
  marks: Marks;
}

const TITLES: Record<string, string> = { zigzag: "Not beside itself", "what-if": "What if" };

export const ratingOf = ({ rating, grade }: Rating) =>
  rating === null ? "Only a puzzle with one solution is rated." : `Rated ${rating.toFixed(1)} of 10, ${grade}.`;

/** If `isNews`, the step's assumption comes first. */
export function framesOf(desk: Desk, step: Step, before: Edges, isNews: boolean): Frame[] {
  const pencilled = (on: Edges["on"]) => desk.engine.call("marks", { draft: desk.work.draft, before, new: on });
  const title =
    TITLES[step.technique] ?? step.technique.replace("-", " ").replace(/^./, (first) => first.toUpperCase());
  const old = pencilled([]);
  const walk = step.walk.map(({ text, because, off }, index) => {
    const [earlier, soFar] = [step.walk.slice(0, index), step.walk.slice(0, index + 1)];
    const crosses = [...old.crosses, ...earlier.flatMap((stage) => stage.off)];
    const supposed = soFar.flatMap((stage) => stage.on);
    // A loose piece takes the colour that the supposition would give it.
    const lines = pencilled(supposed).lines.filter((line) => !line.is_new);
    const marks = { lines, crosses, cells: because, supposed, ruled_out: off };
    return { title: `${title}, ${index + 1} of ${step.walk.length + 1}`, text: sentence(text), marks };
  });
  const marks = { ...pencilled(step.on), cells: step.because, supposed: step.supposed, ruled_out: step.off };
  return [
    ...(isNews && step.assumes ? [{ title: "From here on", text: step.assumes, marks: old }] : []),
    ...walk,
    { title, text: sentence(step.text), marks },
  ];
}
