import type { z } from 'zod';
import type { agentInput } from '../src/core/agents/agent-input.js';
import type { Flow, GlobalNode } from '../src/engine/flow/shape.js';
import type { entityInput } from '../src/features/records/index.js';

export const LANGUAGES = ['es', 'en'] as const;
export type Language = (typeof LANGUAGES)[number];

/** A value in Spanish and in English. */
export type Both<Value = string> = Record<Language, Value>;

/** API input in which any text, or list of texts, may be given as `{ es, en }`. */
export type Bilingual<Shape> = Shape extends string
  ? Shape | Both<Shape>
  : Shape extends (infer Item)[]
    ? Bilingual<Item>[] | Both<Item[]>
    : Shape extends object
      ? { [Key in keyof Shape]: Bilingual<Shape[Key]> }
      : Shape;

type AgentInput = z.input<typeof agentInput>;

export type RuleData = Bilingual<NonNullable<AgentInput['rules']>[number]>;
export type NodeData = Bilingual<Flow['nodes'][number]>;
export type GlobalNodeData = Bilingual<GlobalNode>;
export type EdgeData = Bilingual<NonNullable<Flow['nodes'][number]['edges']>[number]>;
export type FlowData = Bilingual<Flow>;

/** A ready-made agent. */
export interface Template {
  description: string;
  agent: Bilingual<Omit<AgentInput, 'name' | 'flow' | 'rules' | 'fallback_messages'>> & {
    rules: RuleData[];
    flow: FlowData;
  };
}

/** A ready-made agent for one kind of business, with the entities that it needs. */
export interface Preset extends Template {
  agentName: Both;
  /** The target of a relation comes before the entity that points to it. */
  entities: (Bilingual<z.input<typeof entityInput>> & { name: string })[];
}
