// Answers one request at a time. The page cancels a search by ending this worker.

import { Engine } from "../page/engine";
import type { Job, Report } from "../page/protocol";

declare const self: DedicatedWorkerGlobalScope;

const tell = (report: Report) => self.postMessage(report);
let module: WebAssembly.Module;
let engine: Promise<Engine> | undefined;

self.onmessage = async ({ data: job }: MessageEvent<Job>) => {
  module = job.module ?? module;
  try {
    const ready = await (engine ??= Engine.start(module, (progress) => tell({ progress })));
    const start = performance.now();
    tell({ reply: ready.reply(job.request, job.file), milliseconds: performance.now() - start });
  } catch (error) {
    // The module's memory is spoilt after a trap.
    engine = undefined;
    tell({
      reply: { undecided: `the search broke off, perhaps for lack of memory (${String(error)})` },
      milliseconds: 0,
    });
  }
};
