// Writes types.d.ts, from which gql.tada types the operations of the API's clients. Git ignores that file.
import { readFileSync, writeFileSync } from 'node:fs';
import { buildSchema, getNamedType, introspectionFromSchema, isInputObjectType } from 'graphql';

const schema = buildSchema(readFileSync(new URL('schema.graphql', import.meta.url), 'utf8'));

writeFileSync(
  new URL('types.d.ts', import.meta.url),
  `// Generated from schema.graphql by write-types.mjs.
export interface SchemaTypes {
  introspection: ${JSON.stringify(introspectionFromSchema(schema, { descriptions: false }))};
  scalars: { ID: string; DateTime: string; SafeInt: number; JSON: unknown };
  disableMasking: true;
}
`,
);

/** Selects every field of an input type that passes `wanted`, from the output type that has the same fields. */
function selection(input, wanted = () => true) {
  return Object.values(input.getFields())
    .filter(wanted)
    .map(({ name, type }) => {
      const inner = getNamedType(type);
      return isInputObjectType(inner) ? `${name} { ${selection(inner).join(' ')} }` : name;
    });
}

// The console reads each field of a config that it can send back, so a new field cannot be left out of its query.
const readable = schema.getType('AgentConfig').getFields();
const fragment = `// Generated from schema.graphql by schema/write-types.mjs.
import { gql } from '../api/graphql.js';

export const AGENT_CONFIG = gql(\`fragment EditableConfig on AgentConfig {
  ${selection(schema.getType('AgentPatch'), ({ name }) => name in readable).join('\n  ')}
}\`);
`;
const fragmentFile = new URL('../src/console/app/draft/config-fragment.ts', import.meta.url);
if (readFileSync(fragmentFile, 'utf8') !== fragment) writeFileSync(fragmentFile, fragment);
