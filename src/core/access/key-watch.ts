import type { Database } from '../../platform/database.js';
import { pause } from '../../platform/waiting.js';
import type { Caller } from './caller.js';
import { ApiKey } from './entities.js';

const LOOK_EVERY_MS = 500;

interface Watcher {
  caller: Caller & { keyId: string };
  end(): void;
}

/**
 * Ends streams whose key is no longer what it was when they opened. One query serves all of a process's streams,
 * and none runs while there are none. It asks the database, so it needs no announcement from another process.
 */
export class KeyWatch {
  private readonly watchers = new Set<Watcher>();
  private looking = false;

  constructor(private readonly database: Database) {}

  /** Returns what stops the watching. The root token cannot change while the process runs, so it is not watched. */
  add({ keyId, ...caller }: Caller, end: () => void): () => void {
    if (!keyId) return () => {};
    const watcher = { caller: { ...caller, keyId }, end };
    this.watchers.add(watcher);
    if (!this.looking) void this.keepLooking();
    return () => this.watchers.delete(watcher);
  }

  private async keepLooking(): Promise<void> {
    this.looking = true;
    while (this.watchers.size > 0) {
      await pause(LOOK_EVERY_MS);
      if (this.watchers.size > 0) await this.look([...this.watchers]);
    }
    this.looking = false;
  }

  private async look(watchers: Watcher[]): Promise<void> {
    const ids = [...new Set(watchers.map(({ caller }) => caller.keyId))];
    // A key that cannot be checked counts as revoked. Its client opens the stream again, and that call reports the cause.
    const keys = await this.database
      .em()
      .find(ApiKey, { id: { $in: ids }, revokedAt: null })
      .catch(() => []);
    const roles = new Map(keys.map(({ id, role }) => [id, role]));
    for (const watcher of watchers) {
      if (roles.get(watcher.caller.keyId) !== watcher.caller.role && this.watchers.delete(watcher))
        watcher.end();
    }
  }
}
