import { z } from 'zod';
import { type Flow, flowShape } from '../../engine/flow/shape.js';
import { graphFaults } from '../../engine/flow/validate.js';
import type { Intent } from '../../engine/language/intents/intents.js';
import { invalidInput } from '../../platform/errors.js';
import { checkInput } from '../../platform/input.js';
import type { Issue } from '../../sdk/problem.js';

export const FLOW_JSON_SCHEMA: object = z.toJSONSchema(flowShape, { reused: 'ref' });

const withFlow = z.object({ flow: flowShape });

/** Lists every fault of a flow, and gives the flow if at least its shape is right. The rest is the agent's. */
export function inspectFlow(
  input: unknown,
  tools: string[],
  intents: Intent[] = [],
): { flow: Flow | null; faults: Issue[] } {
  const { data, issues } = checkInput(withFlow, { flow: input });
  return {
    flow: data?.flow ?? null,
    faults: [
      ...issues,
      ...graphFaults(
        input,
        tools,
        intents.map(({ name }) => name),
      ),
    ],
  };
}

/** Gives a valid flow, or throws `invalid_flow` with all of its faults. */
export function parseFlow(input: unknown, tools: string[], intents: Intent[] = []): Flow {
  const { flow, faults } = inspectFlow(input, tools, intents);
  if (!flow || faults.length > 0) throw invalidInput(faults, 'invalid_flow');
  return flow;
}
