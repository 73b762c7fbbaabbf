// Writes types.d.ts, from which gql.tada types the operations of the API's clients. Git ignores that file.
import { readFileSync, writeFileSync } from 'node:fs';
import { buildSchema, introspectionFromSchema } from 'graphql';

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
