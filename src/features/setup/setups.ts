import { createHash } from 'node:crypto';
import { z } from 'zod';
import { type Caller, requireRole } from '../../core/access/caller.js';
import { Membership, Tenant } from '../../core/access/entities.js';
import { lockTenant } from '../../core/access/tenants.js';
import type { FeatureNeeds } from '../../core/feature.js';
import { PERMISSIONS, type Permission, SETUP_KINDS, type SetupPart } from '../../core/setup/part.js';
import { invalidInput, notFound, refusal } from '../../platform/errors.js';
import { filledText, type Input, parseInput } from '../../platform/input.js';
import { byIdOrSlug } from '../../platform/slug.js';
import { type Issue, issueAt } from '../../sdk/problem.js';
import { checks } from '../checks/index.js';
import { Attempt, type Request } from './attempt.js';
import type { Change } from './changes.js';
import { refuseIfTooLarge, type SetupFile, setupFile } from './folder.js';
import { OutsideWork, Waiting } from './outside.js';
import { readFiles } from './read-files.js';
import { type Snapshot, secretsOf, takeSnapshot } from './snapshot.js';
import { writeFiles } from './write-files.js';

/** No new attempt starts after this. The CLI waits somewhat longer. */
const LIMIT_MS = 150_000;
const AN_ID = /"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"/;

const options = {
  allow: z
    .array(z.enum(PERMISSIONS))
    .max(20)
    .nullish()
    .describe('What it may do that loses or alters something.'),
  secrets: z
    .record(z.string().max(300), filledText(32_000))
    .nullish()
    .describe('Values for secrets, by the names that a preview lists.'),
  skip_checks: z.boolean().nullish().describe("Do not run the agents' checks."),
  expect: z.string().max(100).nullish().describe("A preview's digest. Other changes than those are refused."),
};
export const applyInput = z.strictObject({
  files: z.array(setupFile).describe('All the files of the folder.'),
  ...options,
});
export const copyInput = z.strictObject({
  from: filledText(200).describe('The id or slug of a tenant of which you are an admin too.'),
  leave_out: z.array(z.enum(SETUP_KINDS)).max(50).nullish().describe('The kinds not to copy.'),
  ...options,
});
type Options = z.infer<z.ZodObject<typeof options>>;

/** A tenant's set-up as files. */
export interface Exported {
  files: SetupFile[];
  /** The names of the secrets that were left out. */
  secrets: string[];
  notes: Issue[];
}

/** What applying a set-up did, or would do. */
export interface Plan {
  applied: boolean;
  changes: Change[];
  /** The permissions that it needs and was not given. */
  needs: Permission[];
  /** The names of the secrets that are yet to be filled in. */
  secrets: string[];
  checks_passed: number;
  digest: string;
}

/** Carries a plan out of a transaction that must not commit. */
class RolledBack extends Error {
  constructor(readonly plan: Plan) {
    super();
  }
}

/** The use cases that write a tenant's set-up as files, and make a tenant match such files. */
export class Setups {
  constructor(private readonly needs: FeatureNeeds) {}

  async export(caller: Caller): Promise<Exported> {
    requireRole(caller, 'admin');
    const snapshot = await this.snapshot(caller);
    const files = writeFiles(snapshot);
    refuseIfTooLarge(files);
    return { files, secrets: secretsOf(snapshot).map(({ name }) => name), notes: notesOf(snapshot) };
  }

  /** All or nothing. A `preview` does all the same, checks included, and keeps none of it. */
  async apply(caller: Caller, input: Input<typeof applyInput>, { preview = false } = {}): Promise<Plan> {
    requireRole(caller, 'admin');
    const { files, ...chosen } = parseInput(applyInput, input);
    return this.match(caller, this.parts(), files, chosen, preview);
  }

  /** Applies another tenant's set-up. It goes through files, so it carries exactly what an export does. */
  async copy(caller: Caller, input: Input<typeof copyInput>, { preview = false } = {}): Promise<Plan> {
    requireRole(caller, 'admin');
    const { from, leave_out: left, ...chosen } = parseInput(copyInput, input);
    const snapshot = await this.snapshot(await this.adminOf(caller, from));
    const copied = new Map([...snapshot].filter(([{ kind }]) => !left?.includes(kind)));
    return this.match(caller, [...copied.keys()], writeFiles(copied), chosen, preview);
  }

  private parts(): SetupPart[] {
    const order = ({ kind }: SetupPart): number => SETUP_KINDS.indexOf(kind);
    return this.needs.features
      .all('setup')
      .flat()
      .sort((one, other) => order(one) - order(other));
  }

  private snapshot(caller: Caller): Promise<Snapshot> {
    return this.needs.database.together(async (em) => {
      // All that is read is then of one moment.
      await em.execute('set transaction isolation level repeatable read');
      return takeSnapshot(caller, this.parts());
    });
  }

  /** The caller as an admin of another tenant. One that is not theirs is `not_found`. */
  private async adminOf(caller: Caller, name: string): Promise<Caller> {
    const em = this.needs.database.em();
    const tenantId = (await em.findOne(Tenant, byIdOrSlug(name)))?.id;
    const { role, userId } = caller;
    const isAdmin =
      tenantId &&
      (role === 'root' ||
        tenantId === caller.tenantId ||
        (userId && (await em.count(Membership, { tenantId, userId, role: 'admin' })) > 0));
    if (!isAdmin) throw notFound('tenant', name);
    return { ...caller, tenantId };
  }

  private async match(
    caller: Caller,
    parts: SetupPart[],
    files: SetupFile[],
    chosen: Options,
    preview: boolean,
  ): Promise<Plan> {
    refuseIfTooLarge(files);
    const deadline = performance.now() + LIMIT_MS;
    const request: Request = {
      caller,
      wanted: await readFiles(parts, files),
      secrets: chosen.secrets ?? {},
      allowed: chosen.allow?.includes('delete') ? [...chosen.allow, 'delete_values'] : (chosen.allow ?? []),
      outside: new OutsideWork(),
    };
    while (performance.now() < deadline) {
      try {
        return await this.needs.database.together(async (em) => {
          await lockTenant(em, caller.tenantId);
          const plan = await this.attempt(request, chosen, preview);
          if (plan.applied) return plan;
          throw new RolledBack(plan);
        });
      } catch (error) {
        if (error instanceof RolledBack) return error.plan;
        if (!(error instanceof Waiting)) throw error;
        await request.outside.catchUp();
      }
    }
    throw refusal(
      'too_large',
      'setup_too_slow',
      'Nothing was changed, because reading the documents and running the checks took over {seconds} s. Apply the documents first, or skip the checks.',
      { seconds: LIMIT_MS / 1000 },
    );
  }

  private async attempt(request: Request, chosen: Options, preview: boolean): Promise<Plan> {
    const attempt = new Attempt(this.needs.database, request);
    const { changes, after } = await attempt.run();
    const secrets = secretsOf(after);
    refuseUnknownSecrets(Object.keys(request.secrets), secrets);

    const made = changes.filter(({ action }) => action !== 'keep');
    const summary = made.map(({ effects, ...change }) => [change, effects.map(({ code }) => code)]);
    const digest = createHash('sha256').update(JSON.stringify(summary)).digest('base64url').slice(0, 22);
    if ((chosen.expect ?? digest) !== digest && made.length > 0) {
      const text = 'Nothing was changed, because the changes are no longer those of the preview. Look again.';
      throw refusal('version_conflict', 'setup_changed_meanwhile', text);
    }

    const lacking = made.flatMap(({ kind, name, effects }) =>
      effects
        .filter(({ needs }) => needs && !request.allowed.includes(needs))
        .map((effect) => ({ ...effect, path: [kind, name].filter(Boolean).join('/') })),
    );
    if (lacking.length > 0 && !preview) {
      const issues = lacking.map(({ needs, params, message, ...issue }) => ({
        ...issue,
        params: { ...params, needs },
        message: `${message} To go ahead, allow ${needs}.`,
      }));
      throw invalidInput(issues, 'conflict');
    }

    return {
      applied: made.length > 0 && !preview,
      changes,
      needs: PERMISSIONS.filter((permission) => lacking.some(({ needs }) => needs === permission)),
      secrets: secrets.filter(({ filled }) => !filled).map(({ name }) => name),
      checks_passed: made.length > 0 && !chosen.skip_checks ? await this.runChecks(attempt, request) : 0,
      digest,
    };
  }

  /** Those of every agent in the files, since a change of an entity or a document can break an agent that stays as it is. */
  private async runChecks(attempt: Attempt, { caller, wanted, outside }: Request): Promise<number> {
    const { runner } = this.needs.features.of(checks);
    const agents = [...wanted].flatMap(([{ kind }, things]) => (kind === 'agents' ? things : []));
    let passed = 0;
    for (const agent of agents) {
      await attempt.step(agent, async () => {
        passed += await runner.rehearse(caller, agent.name, outside.result);
      });
    }
    attempt.stopIfFailed();
    return passed;
  }
}

function refuseUnknownSecrets(given: string[], secrets: { name: string }[]): void {
  const names = secrets.map(({ name }) => name);
  const text = `is no secret of this set-up${names.length > 0 ? ', which has: {names}' : ''}`;
  const issues = given
    .filter((name) => !names.includes(name))
    .map((name) => issueAt(`secrets: ${name}`, 'setup_unknown_secret', text, { names }));
  if (issues.length > 0) throw invalidInput(issues.slice(0, 20));
}

function notesOf(snapshot: Snapshot): Issue[] {
  return [...snapshot].flatMap(([{ kind, bytes }, things]) =>
    things.flatMap(({ stem, data, notes = [] }) => {
      const path = `${kind}/${stem}`;
      const found = notes.map((note) => ({ path, ...note }));
      if (bytes || !AN_ID.test(JSON.stringify(data))) return found;
      const text = "Holds an id, such as a record's, that may mean nothing in another tenant.";
      return [...found, issueAt(path, 'setup_holds_id', text)];
    }),
  );
}
