import { LockMode } from '@mikro-orm/postgresql';
import { ModelError } from '../../../engine/model.js';
import type { Database } from '../../../platform/database.js';
import { isTransient } from '../../../platform/database-errors.js';
import { TurnoError } from '../../../platform/errors.js';
import type { JobRun } from '../../../platform/jobs.js';
import { failureColumns } from '../../../platform/stored-problem.js';
import { type Problem, problem } from '../../../sdk/problem.js';
import { lockEntityForWrite, requireEntity } from '../definitions.js';
import type { Entity } from '../entities.js';
import type { RecordReader, StoredRecord } from '../query.js';
import type { RecordWriter, WriteContext } from '../writer.js';
import type { ActionOutcome, ActionRunner } from './actions.js';
import { BusinessRule, type ExecutionStatus, RuleExecution } from './entities.js';
import type { Action } from './rule-input.js';

/** How often an action is worked out anew at once, because its record changed meanwhile. */
const MAX_STALE = 3;

class KeepsChanging extends Error {}

function problemOf(error: unknown): Problem {
  if (error instanceof TurnoError) {
    // A value that its field refused is the one issue, whose message alone would not name the field.
    const [issue] = error.issues;
    const { code, params } = issue ?? error.problem;
    return { code, params: issue ? { ...params, path: issue.path } : params, message: error.message };
  }
  if (error instanceof ModelError) return problem('rule_model_failed', '{cause}', { cause: error.message });
  if (error instanceof KeepsChanging)
    return problem('record_keeps_changing', 'The record kept changing while the action ran.');
  return problem('rule_crashed', "Something went wrong on the server. The cause is in Turno's log.");
}

/** Runs an execution's actions in order. Each one's write and its result are saved in one transaction. */
export class RuleExecutor {
  constructor(
    private readonly database: Database,
    private readonly reader: RecordReader,
    private readonly writer: RecordWriter,
    private readonly actions: ActionRunner,
  ) {}

  async run(job: JobRun): Promise<void> {
    try {
      await this.advance(job);
    } catch (error) {
      if (job.signal.aborted || isTransient(error)) throw error;
      // A refusal would come again, but a provider may be back in a while.
      const refused = error instanceof TurnoError;
      await this.mark(job, refused || job.lastAttempt ? 'failed' : 'pending', problemOf(error));
      if (!refused) throw error;
    }
  }

  private async advance(job: JobRun): Promise<void> {
    const { tenantId, key: id, signal } = job;
    for (let stale = 0; stale < MAX_STALE; ) {
      const em = this.database.em();
      const execution = await em.findOne(RuleExecution, { tenantId, id, status: ['pending', 'failed'] });
      // A failed one has a job only when that job was retried.
      if (execution?.status === 'failed')
        await em.nativeUpdate(RuleExecution, { tenantId, id }, { status: 'pending', finishedAt: null });
      const action = execution?.actions[execution.results.length];
      if (!execution || !action) return;
      const rule = await em.findOne(BusinessRule, { tenantId, id: execution.ruleId, enabled: true });
      if (!rule)
        return this.mark(job, 'cancelled', problem('rule_switched_off', 'The rule was switched off.'));
      const entity = await requireEntity(em, tenantId, rule.entityId);
      const [record] = await this.reader.find(
        em,
        { entity, viewer: 'staff', ids: [execution.recordId] },
        { limit: 1 },
      );
      if (!record) return;
      const idempotencyKey = `${id}:${execution.results.length}`;
      const outcome = await this.actions.perform(action, { entity, record, idempotencyKey, signal });
      const commit = (): Promise<boolean> => this.commit(execution, action, { entity, record }, outcome);
      if (!(await this.database.retry(commit, { stop: signal }))) stale += 1;
    }
    throw new KeepsChanging('The record kept changing');
  }

  /** False if the outcome is stale, so that a slow answer on old text never replaces one on the new. */
  private commit(
    seen: RuleExecution,
    action: Action,
    { entity, record: basis }: { entity: Entity; record: StoredRecord },
    outcome: ActionOutcome,
  ): Promise<boolean> {
    const { id, tenantId, chainId } = seen;
    // A view of the bookings is never written to.
    const isView = entity.source === 'bookings';
    const { inputs, value, ...rest } = outcome;
    return this.database.transaction(async (em) => {
      const context: WriteContext = {
        em,
        entity: isView ? entity : await lockEntityForWrite(em, tenantId, entity.id),
        viewer: 'staff',
        chainId,
      };
      const record = isView ? basis : await this.writer.lock(context, basis.id);
      // The fence: a process that was paused past its claim finds the action done by another.
      const lockMode = LockMode.PESSIMISTIC_WRITE;
      const execution = await em.findOne(RuleExecution, { tenantId, id, status: 'pending' }, { lockMode });
      if (execution?.results.length !== seen.results.length) return true;
      if (inputs.some((key) => record.data[key] !== basis.data[key])) return false;

      const { type } = action;
      const field = type === 'send_message' ? undefined : action.field;
      const stored = field
        ? (await this.writer.update(context, record, { [field]: value })).data[field]
        : value;
      execution.results = [...execution.results, { type, field, value: stored ?? null, ...rest }];
      execution.error = null;
      if (execution.results.length === execution.actions.length) {
        em.assign(execution, { status: 'succeeded', finishedAt: new Date() });
      }
      return true;
    });
  }

  private async mark({ tenantId, key: id }: JobRun, status: ExecutionStatus, cause: Problem): Promise<void> {
    const finishedAt = status === 'pending' ? null : new Date();
    await this.database
      .em()
      .nativeUpdate(
        RuleExecution,
        { tenantId, id, status: 'pending' },
        { status, ...failureColumns(cause), finishedAt },
      );
  }
}
