import { fillTemplate, loneField, mapTexts, valueAt } from '../../../engine/template.js';
import { isTransient } from '../../../platform/database-errors.js';
import { messageOf, TurnoError } from '../../../platform/errors.js';
import type { CallOrigin, IntegrationToolbox } from '../../integrations/index.js';
import type { Value } from '../entity-input.js';
import { MAX_TEXT_LENGTH } from '../values.js';
import type { Action } from './rule-input.js';

/** A lone placeholder keeps its value's type, and leaves the argument out when there is none. */
function filled(given: unknown, values: Record<string, Value>): unknown {
  return mapTexts(given, (text) => {
    const only = loneField(text);
    return only ? values[only] : fillTemplate(text, values, MAX_TEXT_LENGTH).text;
  });
}

/** Calls a rule's tool with the record's values filled in, and returns the part of the result that the action keeps. */
export async function callTool(
  toolbox: IntegrationToolbox,
  action: Extract<Action, { type: 'tool' }>,
  values: Record<string, Value>,
  origin: CallOrigin,
): Promise<Value | null> {
  const result = await toolbox
    .call(action.tool, filled(action.arguments, values), origin)
    .catch((error: unknown) => {
      if (isTransient(error)) throw error;
      // As a refusal, since the call has had its retries, and more could repeat what it did.
      const message = `${action.tool} failed: ${messageOf(error)}`;
      throw new TurnoError('unavailable', {
        code: 'rule_tool_failed',
        params: { tool: action.tool, cause: messageOf(error) },
        message,
      });
    });
  const kept = (action.result_path ? valueAt(result, action.result_path) : result) ?? null;
  if (kept === null || typeof kept === 'string' || typeof kept === 'number' || typeof kept === 'boolean')
    return kept;
  return JSON.stringify(kept);
}
