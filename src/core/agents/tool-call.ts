import { z } from 'zod';
import type { ToolSpec } from '../../engine/model.js';
import { type ProposedWrite, refusedCall, type ToolRequest, type ToolStep } from '../../engine/steps.js';
import { isTransient } from '../../platform/database-errors.js';
import { messageOf, TurnoError } from '../../platform/errors.js';
import { parseInput } from '../../platform/input.js';
import { Stopwatch } from '../../platform/stopwatch.js';
import { unlessAborted } from '../../platform/waiting.js';
import { storableJson, storableText } from '../../sdk/storable.js';
import type { Tool, ToolContext, ToolOutput } from './tool.js';

const specs = new WeakMap<Tool, ToolSpec>();
const customerSpecs = new WeakMap<Tool, ToolSpec>();

/** What a model is told of the tools that it may call. */
export function specsOf(tools: Tool[], staff = false): ToolSpec[] {
  return tools.filter(({ hidden }) => !hidden).map((tool) => specOf(tool, staff));
}

/** What a model is told of a tool: its name, its description and the JSON Schema of its input. */
export function specOf(tool: Tool, staff = true): ToolSpec {
  const [kept, input] =
    staff || !tool.customerInput ? [specs, tool.input] : [customerSpecs, tool.customerInput];
  let spec = kept.get(tool);
  if (!spec) {
    const { $schema: _, ...parameters } = tool.parameters ?? z.toJSONSchema(input, { io: 'input' });
    spec = { name: tool.name, description: tool.description, parameters };
    kept.set(tool, spec);
  }
  return spec;
}

/**
 * Checks a tool call's input, runs it, and gives the step to record. A failure is a step too: only a database that
 * is unavailable makes it reject.
 */
export async function attempt(
  tool: Tool,
  request: ToolRequest,
  { signal, proposing }: ToolContext,
  run: (input: unknown) => Promise<ToolOutput>,
): Promise<ToolStep> {
  const watch = new Stopwatch();
  try {
    const { result, receipt, proposal } = await unlessAborted(
      run(parseInput(tool.input, request.input)),
      signal,
    );
    if (proposing) return proposedStep(request, proposal, watch.elapsedMs);
    return {
      type: 'tool',
      ...request,
      ok: true,
      // Through JSON, so that the turn sees what a resumed one would read back.
      result: storableJson(JSON.parse(JSON.stringify(result ?? null))),
      receipt: receipt && storableText(receipt),
      durationMs: watch.elapsedMs,
    };
  } catch (error) {
    if (tool.reaches === 'database' && isTransient(error)) throw error;
    const cause = storableText(messageOf(error));
    const step =
      error instanceof TurnoError
        ? { ...refusedCall(request, cause), code: (error.issues[0] ?? error.problem).code }
        : {
            ...refusedCall(request, 'The tool failed.'),
            detail: signal.aborted ? "The turn's time ran out." : cause,
          };
    return { ...step, durationMs: watch.elapsedMs };
  }
}

function proposedStep(
  request: ToolRequest,
  proposal: ProposedWrite | undefined,
  durationMs: number,
): ToolStep {
  if (!proposal) throw new Error(`${request.name} gave no proposal`);
  const result = {
    done: false,
    note: 'The customer is asked first, unless another call of this reply was refused.',
  };
  return {
    type: 'tool',
    ...request,
    ok: true,
    result,
    proposal: { ...proposal, text: storableText(proposal.text) },
    durationMs,
  };
}
