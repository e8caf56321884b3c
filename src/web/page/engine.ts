// One instance of the WebAssembly module.

import type { Calls, Progress, Reply } from "./protocol";

interface Exports {
  memory: WebAssembly.Memory;
  flowsat_buffer(length: number): number;
  flowsat_reply(): number;
}

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

/** A limit was reached, which proves nothing. */
export class Undecided extends Error {
  constructor(reason: string) {
    super(`Not Decided: ${reason}`);
  }
}

export function valueOf(reply: Reply): unknown {
  if ("ok" in reply) return reply.ok;
  throw "undecided" in reply ? new Undecided(reply.undecided) : new Error(reply.refused);
}

export class Engine {
  private constructor(private readonly exports: Exports) {}

  static async start(module: WebAssembly.Module, onProgress?: (progress: Progress) => void): Promise<Engine> {
    const host = {
      milliseconds: () => performance.now(),
      report: (address: number, length: number, share: number) =>
        onProgress?.({ text: engine.text(address, length), share }),
    };
    const instance = await WebAssembly.instantiate(module, { host });
    const engine: Engine = new Engine(instance.exports as unknown as Exports);
    return engine;
  }

  call<Op extends keyof Calls>(op: Op, fields: Calls[Op][0]): Calls[Op][1] {
    return valueOf(this.reply({ [op]: fields })) as Calls[Op][1];
  }

  reply(request: object, file: Uint8Array = new Uint8Array()): Reply {
    const line = encoder.encode(JSON.stringify(request) + "\n");
    const buffer = this.bytes(this.exports.flowsat_buffer(line.length + file.length), line.length + file.length);
    buffer.set(line);
    buffer.set(file, line.length);
    const length = this.exports.flowsat_reply();
    return JSON.parse(this.text(this.exports.flowsat_buffer(length), length)) as Reply;
  }

  private bytes(address: number, length: number): Uint8Array {
    // Addresses arrive as signed numbers.
    return new Uint8Array(this.exports.memory.buffer, address >>> 0, length);
  }

  private text(address: number, length: number): string {
    return decoder.decode(this.bytes(address, length));
  }
}
