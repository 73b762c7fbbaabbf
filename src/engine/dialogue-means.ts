import { throwIfTimedOut } from './model-loop.js';
import type { ToolStep } from './steps.js';
import { fillTemplate } from './template.js';
import { MAX_LABEL_LENGTH, MAX_TEXT_LENGTH } from './text-limits.js';
import type { Ports, Turn } from './turn-types.js';

/** What a dialogue that needs no model works with in one turn. */
export interface Means {
  turn: Turn;
  ports: Ports;
}

/** An admin's text in place of a built-in one: one for every customer, or one for each language. */
export type OwnText = string | { es?: string; en?: string };

/** A node's text by name, the admin's or else the built-in one, filled from the flow's variables and `fields`. */
export function nodeText<Name extends string>(
  { flow }: Turn,
  texts: { own: Partial<Record<Name, OwnText>>; builtIn: Record<Name, Record<'es' | 'en', string>> },
  { name, fields, language }: { name: Name; fields: object; language: 'es' | 'en' },
): string {
  const own: OwnText | undefined = texts.own[name];
  const template = (typeof own === 'string' ? own : own?.[language]) ?? texts.builtIn[name][language];
  const limit = name.startsWith('button_') ? MAX_LABEL_LENGTH : MAX_TEXT_LENGTH;
  const { text } = fillTemplate(template, { ...flow.variables, ...fields }, limit);
  return text.slice(0, limit).toWellFormed();
}

export async function callTool({ turn, ports }: Means, name: string, input: object): Promise<ToolStep> {
  const step = await turn.trace.step<ToolStep>('tool', () => ports.runTool({ name, input }));
  if (!step.ok) throwIfTimedOut(ports);
  return step;
}
