import { z } from 'zod';
import type { ToolSpec } from '../../engine/model.js';
import { refusedCall, type ToolRequest, type ToolStep } from '../../engine/steps.js';
import { isTransient } from '../../platform/database-errors.js';
import { messageOf, TurnoError } from '../../platform/errors.js';
import { parseInput } from '../../platform/input.js';
import { Stopwatch } from '../../platform/stopwatch.js';
import { unlessAborted } from '../../platform/waiting.js';
import { storableJson, storableText } from '../../sdk/storable.js';
import type { Tool, ToolContext, ToolOutput } from './tool.js';

const specs = new WeakMap<Tool, ToolSpec>();

/** What a model is told of the tools that it may call. */
export function specsOf(tools: Tool[]): ToolSpec[] {
  return tools.filter(({ hidden }) => !hidden).map(specOf);
}

/** What a model is told of a tool: its name, its description and the JSON Schema of its input. */
export function specOf(tool: Tool): ToolSpec {
  let spec = specs.get(tool);
  if (!spec) {
    const { $schema: _, ...parameters } = tool.parameters ?? z.toJSONSchema(tool.input, { io: 'input' });
    spec = { name: tool.name, description: tool.description, parameters };
    specs.set(tool, spec);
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
  { signal }: ToolContext,
  run: (input: unknown) => Promise<ToolOutput>,
): Promise<ToolStep> {
  const watch = new Stopwatch();
  try {
    const { result, receipt } = await unlessAborted(run(parseInput(tool.input, request.input)), signal);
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
