import type { EntityManager } from '@mikro-orm/postgresql';
import type { DatabaseTool, Tool, ToolContext } from '../core/agents/tool.js';
import { attempt } from '../core/agents/tool-call.js';
import type { Step, ToolRequest, ToolStep, Trace } from '../engine/steps.js';
import type { Database } from '../platform/database.js';
import { transientCause } from '../platform/database-errors.js';
import { Stopwatch } from '../platform/stopwatch.js';
import { type NewSteps, recordSteps } from './sql/record-steps.js';

/** Another holder has the conversation, or it was erased. This turn must write nothing more. */
export class FencedOut extends Error {}

/** Repeats a statement or a transaction of a turn until the database takes it. */
export type Retry = <Result>(work: () => Promise<Result>) => Promise<Result>;

/** Rolls back the transaction of a tool that failed or was only tried, and carries its step. */
class RolledBack extends Error {
  constructor(readonly step: ToolStep) {
    super();
  }
}

/** Runs a turn's tools, and records the steps so that the turn can be resumed without doing any twice. */
export class Journal {
  /** The conversation's revision after this turn's own writes. */
  revision: number;
  private recorded: number;

  constructor(
    private readonly database: Database,
    private readonly retry: Retry,
    private readonly place: Omit<NewSteps, 'steps'>,
    private readonly trace: Trace,
  ) {
    this.revision = place.revision;
    this.recorded = trace.steps.length;
  }

  /** The steps that are lost unless the turn is committed. */
  get unrecorded(): Step[] {
    return this.trace.steps.slice(this.recorded);
  }

  async run(tool: Tool, request: ToolRequest, context: ToolContext): Promise<ToolStep> {
    if (tool.reaches === 'outside') {
      // Recorded first, so that a resumed turn repeats this very call, and does not ask the model for another.
      if (this.unrecorded.length > 0) this.advance(await this.retry(() => this.record([])));
      const step = await attempt(tool, request, context, (input) => tool.run(input, context));
      this.advance(await this.retry(() => this.record([step])));
      return step;
    }
    const watch = new Stopwatch();
    let obstacle: unknown;
    const step = await this.retry(() =>
      this.transact(tool, request, context).catch((error: unknown) => {
        obstacle = error;
        throw error;
      }),
    );
    if (step.ok || !obstacle || !context.signal.aborted) return step;
    const detail = `The turn's time ran out. ${transientCause(obstacle)}`;
    return { ...step, detail, durationMs: watch.elapsedMs };
  }

  private async transact(tool: DatabaseTool, request: ToolRequest, context: ToolContext): Promise<ToolStep> {
    try {
      const { step, count } = await this.database.transaction(async (em) => {
        const step = await attempt(tool, request, context, async (input) => {
          const output = await tool.run(input, context, em);
          await em.flush();
          return output;
        });
        if (!step.ok || context.proposing) throw new RolledBack(step);
        // Last, so that the conversation's row is locked for the shortest time.
        return { step, count: await this.record([step], em) };
      });
      this.advance(count);
      return step;
    } catch (error) {
      // It wrote nothing, so it can wait to be recorded with the next step.
      if (error instanceof RolledBack) return error.step;
      throw error;
    }
  }

  private async record(latest: Step[], em?: EntityManager): Promise<number> {
    const steps = [...this.unrecorded, ...latest];
    const added = { ...this.place, revision: this.revision, steps };
    if (!(await recordSteps(this.database, added, em))) throw new FencedOut();
    return steps.length;
  }

  private advance(count: number): void {
    this.recorded += count;
    this.revision += 1;
  }
}
