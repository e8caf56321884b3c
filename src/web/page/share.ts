// The ways in which a board leaves: a link, pictures, text and formulas.

import type { Desk } from "./desk";
import { byId, input, onPress, setText } from "./dom";
import { edgesOf } from "./geometry";
import { writeLink } from "./link";
import type { Overlay } from "./picture";
import { withRules } from "./png";
import type { Edges, FileKind } from "./protocol";

const FILES = { text: "puzzle.txt", svg: "puzzle.svg", dimacs: "puzzle.cnf", dlx: "puzzle.dlx" };
const SVG = "image/svg+xml";

function download(name: string, contents: Blob) {
  const href = URL.createObjectURL(contents);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function rasterized(svg: string): Promise<Blob> {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(new Blob([svg], { type: SVG })) });
  await image.decode();
  const scale = Math.min(2, 4000 / Math.max(image.width, image.height));
  const canvas = new OffscreenCanvas(scale * image.width, scale * image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}

/** What is only supposed is left out. */
function edgesIn({ lines = [], marks = {} }: Overlay): Edges {
  const pencilled = marks.lines?.map((line) => line.ends) ?? [];
  return { on: [...lines.flatMap(edgesOf), ...pencilled], off: marks.crosses ?? [] };
}

/** `shown` gives what is on the board. */
export function offerSharing(desk: Desk, shown: () => Overlay) {
  const [dialog, searcher] = [byId("share-dialog", HTMLDialogElement), desk.newSearcher()];
  const exported = (file: FileKind) =>
    searcher.ask("Writing", desk.work, "export", { file, shown: edgesIn(shown()), is_light: input("light").checked });
  const offer = (id: string, save: () => Promise<void>) =>
    onPress(id, () => {
      dialog.close();
      desk.attempt(save);
    });
  onPress("share", () =>
    desk.attempt(() => {
      input("link").value = writeLink(desk.engine.call("text", { draft: desk.work.draft }), desk.work.rules);
      setText("copy", "Copy");
      dialog.showModal();
    }),
  );
  onPress("copy", () => {
    input("link").select();
    // Without leave to use the clipboard, the link is at least selected.
    const copy = async () => navigator.clipboard.writeText(input("link").value);
    copy().then(
      () => setText("copy", "Copied"),
      () => setText("copy", "Selected"),
    );
  });
  for (const [kind, name] of Object.entries(FILES) as [FileKind, string][]) {
    offer(`save-${kind}`, async () =>
      download(name, new Blob([await exported(kind)], { type: kind === "svg" ? SVG : "application/octet-stream" })),
    );
  }
  offer("save-png", async () =>
    download("puzzle.png", withRules(await rasterized(await exported("svg")), desk.work.rules)),
  );
}
