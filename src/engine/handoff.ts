import type { ToolStep } from './steps.js';
import { valueAt } from './template.js';

export const HANDOFF_TOOL = 'handoff_to_human';

/** Thrown inside the engine to end a turn that a person takes from here. The message is the reason. */
export class HandedOff extends Error {}

export function endIfHandedOff({ name, ok, input }: ToolStep): void {
  if (name === HANDOFF_TOOL && ok) throw new HandedOff(String(valueAt(input, 'reason') ?? ''));
}
