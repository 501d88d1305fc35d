import type { Host } from "./host.js";

const forgotten = new FinalizationRegistry<() => void>((release) => release());

/** Names something that lives in Go, until it is released or its owner is garbage. */
export class Handle {
  readonly host: Host;
  /** 0 once released, which Go refuses. */
  id: number;

  constructor(host: Host, id: number) {
    this.host = host;
    this.id = id;
    forgotten.register(this, releaser(host, id), this);
  }

  call<T>(name: string, ...args: unknown[]): T {
    return this.host.call(name, this.id, ...args);
  }

  release(): void {
    if (forgotten.unregister(this)) releaser(this.host, this.id)();
    this.id = 0;
  }
}

function releaser(host: Host, id: number): () => void {
  return () => host.alive && host.call("release", id);
}
