// The ways in which a board arrives: files, pastes, links, examples and the generator.

import type { Desk } from "./desk";
import { byId, element, input, messageOf, onPress, part, select, sentence, setEnabled, setText } from "./dom";
import { EXAMPLES, FIRST_BOARD } from "./examples";
import { CUT_SHORT, linkIn, readLink } from "./link";
import type { Bookmark, Draft, Rules, Work } from "./protocol";
import { Cancelled, type Searcher } from "./searcher";

const FLOW_FREE: Rules = { covers_board: true, no_zigzag: true };
const MOST_BYTES = 64 << 20;

const encoded = (text: string) => new TextEncoder().encode(text);

/** The engine has only PNG and JPEG, and the browser can turn other pictures into one of those. */
async function bytesOf(file: Blob): Promise<Uint8Array> {
  if (file.size > MOST_BYTES) throw new Error("This file is too large for the page.");
  const picture = /^image\/(?!png|jpeg)/.test(file.type)
    ? await createImageBitmap(file).catch(() => undefined)
    : undefined;
  if (!picture) return new Uint8Array(await file.arrayBuffer());
  const canvas = new OffscreenCanvas(picture.width, picture.height);
  canvas.getContext("2d")?.drawImage(picture, 0, 0);
  return bytesOf(await canvas.convertToBlob());
}

export class Bringer {
  private readonly dialog = byId("open-dialog", HTMLDialogElement);
  private readonly searcher: Searcher;
  /** What was in hand before the last board arrived. */
  private before: Work | undefined;

  constructor(
    private readonly desk: Desk,
    private readonly showTab: (name: "play" | "edit") => void,
  ) {
    this.searcher = desk.newSearcher();
    onPress("open", () => this.dialog.showModal());
    onPress("read-text", () => desk.attempt(() => this.fromBox()));
    onPress("generate", () => this.start(() => this.generate()));
    onPress("blank", () => this.start(() => this.blank()));
    onPress("close-source", () => this.showSource(undefined));
    for (const [id, step] of [
      ["previous-puzzle", -1],
      ["next-puzzle", 1],
    ] as const) {
      onPress(id, () => this.start(() => this.turn(step)));
    }
    for (const [name, text] of Object.entries(EXAMPLES)) {
      const choice = Object.assign(document.createElement("button"), { type: "button", textContent: name });
      choice.onclick = () => this.start(() => this.read(encoded(text), { rules: FLOW_FREE }));
      element("examples").append(choice);
    }
    input("file").onchange = () => {
      this.take(input("file").files?.[0], "");
      input("file").value = "";
    };
    desk.watchers.push(() => {
      this.showBookmark();
      if (desk.work === this.before) this.showSource(undefined);
    });
    this.showBookmark();
    this.watchDropsAndPastes();
    addEventListener("hashchange", () => this.start(() => this.fromAddress()));
  }

  /** A link opens over what was saved, which Undo brings back. */
  async begin() {
    const { hash } = location;
    if (this.desk.isFresh) {
      await this.read(encoded(FIRST_BOARD), { rules: FLOW_FREE });
      this.desk.past = [];
    }
    await this.fromAddress(hash);
  }

  private watchDropsAndPastes() {
    const isTyping = (event: Event) =>
      event.target instanceof HTMLElement && event.target.matches("textarea, input[type=text], input[type=number]");
    const receive = (event: Event, data: DataTransfer | null) => {
      if (!data || (isTyping(event) && (data.files.length === 0 || data.getData("text/plain")))) return;
      event.preventDefault();
      this.take(data.files[0], data.getData("text/plain"));
    };
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => receive(event, event.dataTransfer));
    addEventListener("paste", (event) => receive(event, event.clipboardData));
  }

  private start(action: () => void | Promise<void>) {
    this.dialog.close();
    this.desk.attempt(action);
  }

  /** A spreadsheet puts a picture of its cells beside their text, and a copied picture may bring its name. */
  private take(file: File | undefined, text: string) {
    const isText = file ? /[\t\n]/.test(text.trim()) && !text.startsWith("file:") : text.trim();
    const picture = file?.type.startsWith("image/") ? file : undefined;
    if (isText) this.start(() => this.fromText(text));
    else if (file) this.start(async () => this.read(await bytesOf(file), { picture }));
  }

  /** The box stays open until its text is read, so that it can be mended beside its error. */
  private async fromBox() {
    setText("text-error", "");
    try {
      await this.fromText(byId("text", HTMLTextAreaElement).value);
      this.dialog.close();
    } catch (error) {
      setText("text-error", messageOf(error));
      element("read-text").scrollIntoView({ block: "nearest" });
    }
  }

  private async fromText(text: string) {
    const link = linkIn(text);
    if (!link) return this.read(encoded(text), {});
    const { board, rules } = readLink(link);
    await this.read(encoded(board), { rules }).catch((error: unknown) => {
      throw error instanceof Cancelled ? error : new Error(CUT_SHORT);
    });
  }

  private async fromAddress(hash = location.hash) {
    if (hash.startsWith("#v=")) await this.fromText(hash);
  }

  private async read(bytes: Uint8Array, given: { rules?: Rules; picture?: File; bookmark?: Bookmark }) {
    const { desk } = this;
    const { draft, drawn, notes, count, rules: stated } = await this.searcher.read(bytes, given.bookmark?.index ?? 0);
    const open = [...desk.past.slice(-5), desk.work].map((work) => work.bookmark?.pack);
    const bookmark =
      given.bookmark ?? (count > 1 ? { pack: desk.shelf.keepPack(bytes, open), index: 0, count } : undefined);
    const rules = given.rules ?? stated;
    const play = drawn.lines.length ? drawn : {};
    this.lay(
      draft,
      { rules: rules ?? desk.work.rules, assumes_rules: rules ? undefined : true, bookmark, ...play },
      given.picture,
    );
    if (notes.length) desk.notify(notes.map(sentence).join("\n"));
  }

  private async generate() {
    const [{ searcher }, { work }] = [this, this.desk];
    const [side, terrain, grade] = [
      Number(select("size").value),
      select("terrain").value,
      select("grade").value || null,
    ];
    this.lay(
      await searcher.ask("Generating", work, "generate", {
        side,
        terrain,
        grade,
        seed: Math.floor(Math.random() * 2 ** 48),
      }),
    );
  }

  private blank() {
    const { engine, work } = this.desk;
    const [side, tiling] = [
      Number(select("size").value),
      select("terrain").value === "hexes" ? "hex" : "square",
    ] as const;
    const draft = engine.call("edit", { draft: work.draft, change: { tool: "clear" } });
    this.lay(engine.call("edit", { draft, change: { tool: "shape", width: side, height: side, tiling } }));
    this.showTab("edit");
  }

  private lay(draft: Draft, more: Partial<Work> = {}, picture?: File) {
    const before = this.desk.work;
    this.desk.redraft(draft, { bookmark: undefined, assumes_rules: undefined, last: undefined, ...more });
    this.before = before === this.desk.work ? undefined : before;
    // A reload must not bring back a link that was opened before.
    history.replaceState(null, "", location.pathname + location.search);
    part(document, "#tools input", HTMLInputElement).checked = true;
    this.showSource(picture);
    this.showTab(picture && !more.lines ? "edit" : "play");
  }

  /** A puzzle that cannot be read does not stand in the way of the next. */
  private async turn(step: number) {
    const { desk } = this;
    if (!desk.work.bookmark) return;
    const bookmark = { ...desk.work.bookmark, index: desk.work.bookmark.index + step };
    await this.read(desk.shelf.pack(bookmark.pack), { bookmark }).catch((error: unknown) => {
      if (!(error instanceof Cancelled)) desk.change({ bookmark });
      throw error;
    });
  }

  private showBookmark() {
    const { bookmark } = this.desk.work;
    element("pack").hidden = !bookmark;
    if (!bookmark) return;
    setText("pack-title", `Puzzle ${bookmark.index + 1} of ${bookmark.count}`);
    setEnabled("previous-puzzle", bookmark.index > 0);
    setEnabled("next-puzzle", bookmark.index + 1 < bookmark.count);
  }

  private showSource(picture: File | undefined) {
    const image = byId("source-image", HTMLImageElement);
    URL.revokeObjectURL(image.src);
    if (picture) image.src = URL.createObjectURL(picture);
    element("source").hidden = !picture;
  }
}
