import { z } from 'zod';
import { type Flow, flowShape } from '../../engine/flow/shape.js';
import { graphFaults } from '../../engine/flow/validate.js';
import { type Issue, invalidInput } from '../../platform/errors.js';
import { checkInput } from '../../platform/input.js';

export const FLOW_JSON_SCHEMA: object = z.toJSONSchema(flowShape, { reused: 'ref' });

const withFlow = z.object({ flow: flowShape });

/** Every fault at once, and the flow itself if at least its shape is right. `tools` are the agent's. */
export function inspectFlow(input: unknown, tools: string[]): { flow: Flow | null; faults: Issue[] } {
  const { data, issues } = checkInput(withFlow, { flow: input });
  return { flow: data?.flow ?? null, faults: [...issues, ...graphFaults(input, tools)] };
}

export function parseFlow(input: unknown, tools: string[]): Flow {
  const { flow, faults } = inspectFlow(input, tools);
  if (!flow || faults.length > 0) throw invalidInput(faults, 'invalid_flow');
  return flow;
}
