import type { ToolSpec } from '../engine/model.js';
import { isObject, parseStorable } from './json.js';
import { wireName } from './tool-names.js';

/** How Llama writes a call: `<function=name>{...}</function>`, often with a bracket too many or too few. */
const TAGGED = /^<function=([\w-]+)[^{]{0,8}(\{.*\})/s;

/**
 * The body of a reply with the calls that Groq refused for not fitting their schema, or null if they cannot be
 * read. Each tool checks its own input, and can tell the model what is wrong with it, which Groq does not.
 */
export function rescueCalls(generation: string, tools: ToolSpec[]): string | null {
  const written = generation.trim().replace(/^<tool_call>|<\/tool_call>$/g, '');
  const [, name, json] = TAGGED.exec(written) ?? [];
  const attempts = json ? [{ name, arguments: json }] : [parseStorable(written)].flat();

  const calls = attempts.map((attempt) => {
    if (!isObject(attempt) || typeof attempt.name !== 'string') return null;
    const given = attempt.arguments ?? attempt.parameters;
    const input = typeof given === 'string' ? parseStorable(given) : given;
    const tool = tools.find((offered) => wireName(offered.name) === attempt.name);
    if (!tool || !isObject(input)) return null;
    return { function: { name: attempt.name, arguments: withoutRefusedNulls(input, tool) } };
  });
  if (calls.length === 0 || calls.includes(null)) return null;
  return JSON.stringify({ choices: [{ message: { tool_calls: calls } }] });
}

/** Models write null for a field that they mean to leave out. It stays where the schema gives it a meaning. */
function withoutRefusedNulls(input: Record<string, unknown>, { parameters }: ToolSpec): object {
  const fields = isObject(parameters.properties) ? parameters.properties : {};
  const takesNull = (name: string): boolean => {
    const field = fields[name];
    const forms: unknown[] = isObject(field) && Array.isArray(field.anyOf) ? field.anyOf : [field];
    return forms.some((form) => isObject(form) && [form.type].flat().includes('null'));
  };
  return Object.fromEntries(
    Object.entries(input).filter(([name, value]) => value !== null || takesNull(name)),
  );
}
