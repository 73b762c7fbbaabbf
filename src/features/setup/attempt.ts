import { isDeepStrictEqual } from 'node:util';
import type { Caller } from '../../core/access/caller.js';
import type { Applying, Json, Permission, SetupPart } from '../../core/setup/part.js';
import type { Database } from '../../platform/database.js';
import { type ErrorCode, invalidInput, TurnoError } from '../../platform/errors.js';
import type { Issue } from '../../sdk/problem.js';
import { type Change, difference, type Effect, pair } from './changes.js';
import { type OutsideWork, Waiting } from './outside.js';
import { MAX_ISSUES, type Place, pathIn, type Wanted } from './read-files.js';
import { type Named, type Snapshot, secretName, takeSnapshot } from './snapshot.js';

/** Ends a step that was only a trial. */
class Undone extends Error {}

/** What stays the same from one attempt to the next. */
export interface Request {
  caller: Caller;
  wanted: Map<SetupPart, Wanted[]>;
  secrets: Record<string, string>;
  allowed: Permission[];
  outside: OutsideWork;
}

/**
 * Saves the wanted things in the caller's transaction, and reads the tenant back to tell what changed. So a file that
 * spells a value in another way than an export would is no change, and a preview shows what really happens.
 */
export class Attempt {
  private readonly issues: Issue[] = [];
  private readonly codes = new Set<ErrorCode>();
  private readonly effects = new Map<Wanted | Named, Effect[]>();
  private readonly saved = new Set<string>();
  private readonly lastSteps: Applying['lastSteps'] = new Map();
  private files: Map<string, string | undefined> | undefined;

  constructor(
    private readonly database: Database,
    private readonly request: Request,
  ) {}

  async run(): Promise<{ changes: Change[]; after: Snapshot }> {
    const { wanted, allowed } = this.request;
    const before = await this.snapshot();
    const pairs = new Map<Wanted, Named>();
    for (const [part, things] of wanted) {
      for (const [thing, old] of pair(part, things, before.get(part) ?? [])) pairs.set(thing, old);
      await this.saveAll(part, things, pairs);
      // Later kinds name these, and would only fail for the same cause.
      this.stopIfFailed();
    }

    const paired = new Set(pairs.values());
    const extras = [...before].flatMap(([part, things]) =>
      things.filter((thing) => part.remove && !paired.has(thing)).map((thing) => ({ part, thing })),
    );
    for (const { part, thing } of extras) {
      const losses = (await part.losses?.(this.request.caller, thing.id)) ?? [];
      const needs = allowed.includes('delete') ? 'delete' : null;
      this.effects.set(
        thing,
        losses.map((loss) => ({ ...loss, needs })),
      );
    }
    const deletes = allowed.includes('delete') && extras.length > 0;
    if (deletes) await this.removeAll(extras.toReversed());
    for (const { about, run } of this.lastSteps.values()) await this.step({ file: about }, run);
    this.stopIfFailed();

    const after = this.saved.size > 0 || deletes ? await this.snapshot() : before;
    if (deletes) await this.checkReferences(after);
    const changes = [...wanted].flatMap(([part, things]) => {
      const stored = after.get(part) ?? [];
      const now = pair(part, things, stored);
      return things.flatMap((thing) => {
        const old = pairs.get(thing);
        const result = stored.find(({ id }) => id === old?.id && part.repeatsNames) ?? now.get(thing);
        return this.changeOf(part, thing, old, result);
      });
    });
    const action = allowed.includes('delete') ? 'delete' : 'keep';
    for (const { part, thing } of extras) changes.push(this.change(action, part, thing));
    return { changes, after };
  }

  /** Runs one step under a savepoint, and notes its refusal with the place in the files that caused it. */
  async step(place: Place, work: () => Promise<unknown>): Promise<boolean> {
    try {
      await this.database.transaction(work);
      return true;
    } catch (error) {
      if (error instanceof Waiting || error instanceof Undone) return false;
      if (!(error instanceof TurnoError)) throw error;
      const { message, problem, issues, code } = error;
      const found = issues.length > 0 ? issues : [{ path: '', ...problem, message }];
      this.issues.push(...found.map((issue) => ({ ...issue, path: pathIn(place, issue.path) })));
      this.codes.add(code);
      return false;
    }
  }

  stopIfFailed(): void {
    if (this.request.outside.isWaiting) throw new Waiting();
    if (this.issues.length === 0) return;
    // A missing thing is a fault of the files here, and not of the request's address.
    const code = (['checks_failed', 'conflict', 'too_large'] as const).find((one) => this.codes.has(one));
    throw invalidInput(this.issues.slice(0, MAX_ISSUES), code);
  }

  private snapshot(): Promise<Snapshot> {
    const { caller, wanted } = this.request;
    return takeSnapshot(caller, [...wanted.keys()], (part) => this.namesOf(part));
  }

  private namesOf(part: SetupPart): string[] {
    return this.request.wanted.get(part)?.map(({ name }) => name) ?? [];
  }

  private async saveAll(part: SetupPart, things: Wanted[], pairs: Map<Wanted, Named>): Promise<void> {
    const save = (thing: Wanted, data: Json): Promise<boolean> =>
      this.step(thing, () => part.save(data, this.applying(part, thing), pairs.get(thing)));
    for (const thing of things)
      if (part.outline && !pairs.has(thing)) await save(thing, part.outline(thing.data));
    this.stopIfFailed();

    for (const thing of things) {
      const isDue =
        !isDeepStrictEqual(thing.data, pairs.get(thing)?.data) ||
        Object.keys(this.secretsOf(part, thing)).length > 0 ||
        part.follows?.(thing.data).some((other) => this.saved.has(other));
      if (isDue && (await save(thing, thing.data))) this.saved.add(`${part.kind}/${thing.name}`);
    }
    if (!part.bytes) return;
    const stored = things.some(({ name }) => this.saved.has(`${part.kind}/${name}`))
      ? await part.read(this.request.caller, this.namesOf(part))
      : things.flatMap((thing) => pairs.get(thing) ?? []);
    this.files = new Map(stored.map(({ id, data }) => [part.nameOf?.(data) ?? '', id]));
  }

  /** One that another still names is refused, so those are tried again for as long as any goes. */
  private async removeAll(extras: { part: SetupPart; thing: Named }[]): Promise<void> {
    const left: typeof extras = [];
    for (const { part, thing } of extras) {
      const place = { file: `${part.kind}/${thing.stem}` };
      const remove = async (): Promise<unknown> => part.remove?.(thing, this.applying(part, thing));
      if (!(await this.step(place, remove))) left.push({ part, thing });
    }
    if (left.length === 0 || left.length === extras.length) return;
    this.issues.length = 0;
    await this.removeAll(left);
  }

  /** Saves again, and undoes that, to find a file that names something which has just been deleted. */
  private async checkReferences(after: Snapshot): Promise<void> {
    for (const [part, things] of this.request.wanted) {
      for (const [thing, stored] of part.namesOthers ? pair(part, things, after.get(part) ?? []) : []) {
        await this.step(thing, async () => {
          await part.save(thing.data, { ...this.applying(part, thing), tell() {} }, stored);
          throw new Undone();
        });
      }
    }
    this.stopIfFailed();
  }

  private secretsOf(part: SetupPart, thing: Wanted | Named): Record<string, string> {
    const prefix = secretName(part, thing, '');
    return Object.fromEntries(
      Object.entries(this.request.secrets)
        .filter(([name]) => name.startsWith(prefix))
        .map(([name, value]) => [name.slice(prefix.length), value]),
    );
  }

  private applying(part: SetupPart, thing: Wanted | Named): Applying {
    const { caller, outside } = this.request;
    return {
      caller,
      secrets: this.secretsOf(part, thing),
      tell: (effect, needs) =>
        this.effects.set(thing, [...(this.effects.get(thing) ?? []), { ...effect, needs: needs ?? null }]),
      outside: (key, work) => outside.result(`${part.kind}/${thing.stem} ${key}`, work),
      fileId: (name) => this.files?.get(name.normalize()),
      lastSteps: this.lastSteps,
    };
  }

  private changeOf(part: SetupPart, thing: Wanted, old?: Named, now?: Named): Change[] {
    if (!old) return now ? [this.change('create', part, thing)] : [];
    const found = difference(part, old, now ?? { ...old, data: {} });
    const isChange = found.fields.length > 0 || this.effects.has(thing);
    return isChange ? [{ ...this.change('update', part, thing), ...found }] : [];
  }

  private change(action: Change['action'], { kind }: SetupPart, thing: Wanted | Named): Change {
    return { action, kind, name: thing.name, fields: [], diff: [], effects: this.effects.get(thing) ?? [] };
  }
}
