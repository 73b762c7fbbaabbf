import { EventEmitter } from 'node:events';

/** A lock that this process holds, and that runs out if the process stops renewing it. */
export interface Lease {
  /** False once another process may have taken the lock. It never turns true again. */
  held(): boolean;
  /** Never throws. */
  release(): Promise<void>;
}

/** The kinds of news that processes send each other. */
export type Topic = 'channels-changed' | 'turn-committed' | 'conversation' | 'errand' | 'errand-news';

/** How processes keep out of each other's way, and wake each other. */
export interface Coordination {
  /** Tries once. Null when the lock is taken, or when locks are unreachable. It is renewed until released. */
  tryLock(name: string): Promise<Lease | null>;
  /** Reaches every process, this one too. It can be lost, so listeners also look by themselves. */
  publish(topic: Topic, subject: string): void;
  subscribe(topic: Topic, listener: (subject: string) => void): void;
  /** Null while locks work. Otherwise one sentence with the cause and the mend. */
  problem(): string | null;
  close(): Promise<void>;
}

export function inProcessCoordination(): Coordination {
  const taken = new Set<string>();
  const events = new EventEmitter();
  return {
    async tryLock(name) {
      if (taken.has(name)) return null;
      taken.add(name);
      let held = true;
      return {
        held: () => held,
        async release() {
          if (held) taken.delete(name);
          held = false;
        },
      };
    },
    publish: (topic, subject) => events.emit(topic, subject),
    subscribe: (topic, listener) => events.on(topic, listener),
    problem: () => null,
    close: async () => {},
  };
}
