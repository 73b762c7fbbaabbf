import type { EntityManager } from '@mikro-orm/postgresql';
import type { Tool, ToolContext, ToolOutput } from '../agents/tool.js';
import { refusedCall, type Step, type ToolRequest, type ToolStep, type Trace } from '../engine/steps.js';
import type { Lease } from '../platform/coordination.js';
import type { Database } from '../platform/database.js';
import { isTransient } from '../platform/database-errors.js';
import { messageOf, TurnoError } from '../platform/errors.js';
import { parseInput, storableJson, storableText } from '../platform/input.js';
import { unlessAborted } from '../platform/waiting.js';
import { type NewSteps, recordSteps } from './sql/record-steps.js';

/** Another holder has the conversation, or it was erased. This turn must write nothing more. */
export class FencedOut extends Error {}

/** Rolls a tool's transaction back, and carries the step that says why. */
class ToolFailed extends Error {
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
    private readonly lease: Lease,
    private readonly place: Omit<NewSteps, 'steps'>,
    private readonly trace: Trace,
  ) {
    this.revision = place.revision;
    this.recorded = trace.steps.length;
  }

  async run(tool: Tool, request: ToolRequest, context: ToolContext): Promise<ToolStep> {
    if (tool.reaches === 'outside') {
      // Recorded first, so that a resumed turn repeats this very call, and does not ask the model for another.
      if (this.recorded < this.trace.steps.length) this.advance(await this.record([]));
      const step = await attempt(tool, request, context, (input) => tool.run(input, context));
      this.advance(await this.record([step]));
      return step;
    }
    try {
      const { step, count } = await this.database.transaction(async (em) => {
        const step = await attempt(tool, request, context, async (input) => {
          const output = await tool.run(input, context, em);
          await em.flush();
          return output;
        });
        if (!step.ok) throw new ToolFailed(step);
        // Last, so that the conversation's row is locked for the shortest time.
        return { step, count: await this.record([step], em) };
      });
      this.advance(count);
      return step;
    } catch (error) {
      // A failure wrote nothing, so it can wait to be recorded with the next step.
      if (error instanceof ToolFailed) return error.step;
      throw error;
    }
  }

  private async record(latest: Step[], em?: EntityManager): Promise<number> {
    const steps = [...this.trace.steps.slice(this.recorded), ...latest];
    const added = { ...this.place, revision: this.revision, steps };
    if (!this.lease.held() || !(await recordSteps(this.database, added, em))) throw new FencedOut();
    return steps.length;
  }

  private advance(count: number): void {
    this.recorded += count;
    this.revision += 1;
  }
}

async function attempt(
  tool: Tool,
  request: ToolRequest,
  { signal }: ToolContext,
  run: (input: unknown) => Promise<ToolOutput>,
): Promise<ToolStep> {
  const started = Date.now();
  try {
    const { result, receipt } = await unlessAborted(run(parseInput(tool.input, request.input)), signal);
    return {
      type: 'tool',
      ...request,
      ok: true,
      // Through JSON, so that the turn sees what a resumed one would read back.
      result: storableJson(JSON.parse(JSON.stringify(result ?? null))),
      receipt: receipt && storableText(receipt),
      durationMs: Date.now() - started,
    };
  } catch (error) {
    if (tool.reaches === 'database' && isTransient(error)) throw error;
    const cause = storableText(messageOf(error));
    const step =
      error instanceof TurnoError
        ? refusedCall(request, cause)
        : {
            ...refusedCall(request, 'The tool failed.'),
            detail: signal.aborted ? "The turn's time ran out." : cause,
          };
    return { ...step, durationMs: Date.now() - started };
  }
}
