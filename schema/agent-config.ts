import type { InputFieldMap, InputTypeParam, TypeParam } from '@pothos/core';
import { z } from 'zod';
import { agentConfig, type AgentConfig as Config } from '../src/core/agents/agent-input.js';
import type { FallbackMode as FallbackModeName } from '../src/engine/agent.js';
import { builder, enumOf, type Types } from './builder.js';
import { Check, CheckInput } from './check.js';
import { Intent, IntentInput } from './intent.js';
import { Rule, RuleInput } from './rule.js';

const FallbackMode = enumOf<FallbackModeName>('FallbackMode', 'What answers when no rule does.', {
  llm: 'The model. With no provider, or past a budget, the fallback text.',
  message: 'The fallback text.',
  silent: 'Nothing.',
});

type Scalar = 'String' | 'Int' | 'Float' | 'Boolean' | 'JSON';

/** The fields that have GraphQL types of their own. Any other is a scalar, or a list of texts. */
const OWN_TYPES: Partial<Record<string, { output: TypeParam<Types>; input: InputTypeParam<Types> }>> = {
  rules: { output: [Rule], input: [RuleInput] },
  intents: { output: [Intent], input: [IntentInput] },
  checks: { output: [Check], input: [CheckInput] },
  fallback_mode: { output: FallbackMode, input: FallbackMode },
};

function scalarOf(schema: z.core.$ZodType): Scalar | ['String'] {
  if (schema instanceof z.ZodNullable) return scalarOf(schema.unwrap());
  if (schema instanceof z.ZodString || schema instanceof z.ZodEnum) return 'String';
  if (schema instanceof z.ZodNumber) return schema.format === 'safeint' ? 'Int' : 'Float';
  if (schema instanceof z.ZodBoolean) return 'Boolean';
  return schema instanceof z.ZodArray && scalarOf(schema.element) === 'String' ? ['String'] : 'JSON';
}

const FIELDS = Object.entries(agentConfig.shape).map(([key, schema]) => ({
  key,
  name: key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()),
  description: schema.description,
  nullable: schema.safeParse(null).success,
  ...(OWN_TYPES[key] ?? { output: scalarOf(schema), input: scalarOf(schema) }),
}));

export const AgentConfig = builder.objectRef<Config>('AgentConfig').implement({
  description: 'All of an agent that is versioned.',
  fields: (t) =>
    Object.fromEntries(
      FIELDS.map(({ key, name, description, nullable, output: type }) => [
        name,
        t.field({ type, description, nullable, resolve: (config) => Reflect.get(config, key) }),
      ]),
    ),
});

/** The config's fields for an input type, each optional. They match the use case's input, being made from it. */
export function configInputFields(
  t: PothosSchemaTypes.InputFieldBuilder<Types, 'InputObject'>,
): InputFieldMap {
  return Object.fromEntries(
    FIELDS.map(({ name, description, input: type }) => [name, t.field({ type, description })]),
  );
}
