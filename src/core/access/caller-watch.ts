import type { Database } from '../../platform/database.js';
import { pause } from '../../platform/waiting.js';
import type { Caller } from './caller.js';
import { ApiKey } from './entities.js';
import { type Logins, roleIn } from './logins.js';

const LOOK_EVERY_MS = 500;

interface Watcher {
  caller: Caller;
  end(): void;
}

/**
 * Ends streams whose key or login is no longer what it was when they opened. One look serves all of a process's streams,
 * and none runs while there are none. It asks the database, so it needs no announcement from another process.
 */
export class CallerWatch {
  private readonly watchers = new Set<Watcher>();
  private looking = false;

  constructor(
    private readonly database: Database,
    private readonly logins: Logins,
  ) {}

  /** Returns what stops the watching. The root token cannot change while the process runs, so it is not watched. */
  add(caller: Caller, end: () => void): () => void {
    if (!caller.keyId && !caller.loginId) return () => {};
    const watcher = { caller, end };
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
    const idsOf = (kind: 'keyId' | 'loginId'): string[] => [
      ...new Set(watchers.flatMap(({ caller }) => caller[kind] ?? [])),
    ];
    const [keyIds, loginIds] = [idsOf('keyId'), idsOf('loginId')];
    // What cannot be checked counts as ended. Its client opens the stream again, and that call reports the cause.
    const [keys, logins] = await Promise.all([
      keyIds.length > 0 ? this.database.em().find(ApiKey, { id: { $in: keyIds }, revokedAt: null }) : [],
      loginIds.length > 0 ? this.logins.withIds(loginIds) : [],
    ]).catch(() => [[], []]);
    const keyRoles = new Map(keys.map(({ id, role }) => [id, role]));
    const loginsById = new Map(logins.map((login) => [login.id, login]));
    for (const watcher of watchers) {
      const { keyId = '', loginId, tenantId, role } = watcher.caller;
      const now = loginId ? roleIn(loginsById.get(loginId), tenantId) : keyRoles.get(keyId);
      if (now !== role && this.watchers.delete(watcher)) watcher.end();
    }
  }
}
