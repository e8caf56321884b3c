// Searches in a worker, one at a time: a newer question cancels the older.

import { byId, part } from "./dom";
import { valueOf } from "./engine";
import type { Job, Progress, Questions, Reading, Reply, Report, Work } from "./protocol";

export class Cancelled extends Error {
  /** Whether the user should hear of it: they asked to cancel, or had been kept waiting for the answer. */
  constructor(
    readonly byUser: boolean,
    readonly isNews: boolean,
  ) {
    super("Not Decided: cancelled");
  }
}

const NOTICEABLE_MILLISECONDS = 1000;

export class Searcher {
  private worker: Worker | undefined;
  private started = 0;
  private abandon: ((why: Error) => void) | undefined;

  private readonly meter: HTMLElement;

  /** A meter among the `meters` shows the search while it runs. */
  constructor(
    private readonly module: WebAssembly.Module,
    meters: HTMLElement,
    private readonly seconds: () => number,
  ) {
    const copy = document.importNode(byId("meter", HTMLTemplateElement).content, true);
    this.meter = meters.appendChild(part(copy, ".meter", HTMLElement));
    part(this.meter, "button", HTMLButtonElement).onclick = () => this.cancel(true);
  }

  get isBusy(): boolean {
    return this.abandon !== undefined;
  }

  async ask<Kind extends keyof Questions>(title: string, work: Work, kind: Kind, fields: Questions[Kind][0]) {
    const request = { ask: { work, question: { kind, ...fields }, seconds: this.seconds() } };
    return (await this.run(title, request)) as Questions[Kind][1];
  }

  async read(file: Uint8Array, index: number) {
    return (await this.run("Reading", { read: { index } }, file)) as Reading;
  }

  cancel(byUser = false) {
    this.breakOff(new Cancelled(byUser, byUser || performance.now() - this.started > NOTICEABLE_MILLISECONDS));
  }

  private breakOff(why: Error) {
    if (!this.abandon) return;
    this.worker?.terminate();
    this.worker = undefined;
    this.abandon(why);
    this.rest();
  }

  private rest() {
    this.abandon = undefined;
    this.meter.hidden = true;
  }

  private async run(title: string, request: object, file?: Uint8Array) {
    this.cancel();
    this.started = performance.now();
    const module = this.worker ? undefined : this.module;
    const worker = (this.worker ??= new Worker("search.js"));
    this.show(title, { text: "", share: -1 });
    const reply = new Promise<Reply>((resolve, reject) => {
      this.abandon = reject;
      worker.onerror = () => this.breakOff(new Error("The solver could not start. Reload the page."));
      worker.onmessage = ({ data: report }: MessageEvent<Report>) => {
        if (worker !== this.worker) return;
        if ("progress" in report) return this.show(title, report.progress);
        this.rest();
        resolve(report.reply);
      };
    });
    worker.postMessage({ module, request, file } satisfies Job);
    return valueOf(await reply);
  }

  private show(title: string, { text, share }: Progress) {
    const bar = part(this.meter, "progress", HTMLProgressElement);
    if (share < 0) bar.removeAttribute("value");
    else bar.value = share;
    part(this.meter, "span", HTMLElement).textContent = text ? `${title}: ${text}` : `${title}…`;
    this.meter.hidden = false;
  }
}
