import type { Tool as ListedTool } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { agentConfig } from '../../core/agents/agent-input.js';
import type { Action, Shape, Tool } from './tool.js';

type JsonSchema = z.core.JSONSchema.BaseSchema;

/** Parts that a flow's nodes share. Written out in each kind of node, they would treble the schema. */
const SHARED_PARTS = new Set(['edges', 'global_condition', 'position', 'collect']);
const CONFIG_FIELDS = Object.keys(agentConfig.shape);

/** Some clients cut a tool's description here. */
const MAX_DESCRIPTION_BYTES = 2000;

/** A tool as a model sees it. Its schema is one flat object, since providers refuse a union at the top. */
export function listing(tool: Tool): ListedTool {
  const actions = 'action' in tool ? [tool.action] : Object.values(tool.actions);
  const [description, schema] =
    'action' in tool
      ? [withGuide(tool.action.summary, tool), jsonSchemaOf(tool.action.shape)]
      : describeActions(tool);
  return {
    name: tool.name,
    title: tool.title,
    description,
    inputSchema: { ...withSharedParts(schema), type: 'object' },
    annotations: { readOnlyHint: actions.every(({ readOnly }) => readOnly) },
  };
}

/** Where the list of actions would make the description too long, it describes the argument `action` instead. */
function describeActions(tool: Extract<Tool, { actions: unknown }>): [string, JsonSchema] {
  const list = signatures(tool.actions);
  const whole = withGuide(`${tool.title}. Actions:\n${list}`, tool);
  if (Buffer.byteLength(whole) <= MAX_DESCRIPTION_BYTES) return [whole, mergedSchema(tool.actions)];

  const names = Object.keys(tool.actions).join(', ');
  const summary = `${tool.title}. Actions: ${names}. The description of "action" says what each takes and does.`;
  return [withGuide(summary, tool), mergedSchema(tool.actions, list)];
}

function withGuide(summary: string, { guide }: Tool): string {
  return guide ? `${summary}\n\n${guide}` : summary;
}

function jsonSchemaOf(shape: Shape): JsonSchema {
  const { $schema: _, ...schema } = z.toJSONSchema(z.object(shape), {
    io: 'input',
    override({ jsonSchema }) {
      // These tell a model nothing, and cost it tokens.
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (jsonSchema.format || jsonSchema.pattern === '\\S') delete jsonSchema.pattern;
    },
  });
  return schema;
}

function signatures(actions: Record<string, Action>): string {
  const lines = Object.entries(actions).map(([name, { shape, summary }]) => {
    const { required = [] } = jsonSchemaOf(shape);
    const takesConfig = CONFIG_FIELDS.every((field) => field in shape);
    const names = Object.keys(shape)
      .filter((key) => !(takesConfig && CONFIG_FIELDS.includes(key)))
      .map((key) => (required.includes(key) ? key : `${key}?`));
    return `- ${name}(${[...names, ...(takesConfig ? ['any config field'] : [])].join(', ')}): ${summary}`;
  });
  return lines.join('\n');
}

function mergedSchema(actions: Record<string, Action>, description?: string): JsonSchema {
  const forms = new Map<string, Map<string, z.core.JSONSchema._JSONSchema>>();
  for (const { shape } of Object.values(actions)) {
    for (const [name, schema] of Object.entries(jsonSchemaOf(shape).properties ?? {})) {
      const known = forms.get(name) ?? new Map();
      forms.set(
        name,
        known.set(
          JSON.stringify(schema, (key, value) => (key === 'default' ? undefined : value)),
          schema,
        ),
      );
    }
  }
  const properties = [...forms].map(([name, known]) => {
    const all = [...known.values()];
    return [name, all.length > 1 ? { anyOf: all } : all[0]];
  });
  return {
    properties: {
      action: { type: 'string', enum: Object.keys(actions), description },
      ...Object.fromEntries(properties),
    },
    required: ['action'],
  };
}

function withSharedParts(schema: JsonSchema): Record<string, unknown> {
  const $defs: Record<string, unknown> = {};
  const text = JSON.stringify(schema, (key, value) => {
    if (!SHARED_PARTS.has(key)) return value;
    $defs[key] = value;
    return { $ref: `#/$defs/${key}` };
  });
  return { ...JSON.parse(text), ...(Object.keys($defs).length > 0 && { $defs }) };
}
