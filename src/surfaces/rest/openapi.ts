import { z } from 'zod';
import { VERSION } from '../../platform/version.js';
import type { Route } from './route.js';
import { errorShape } from './shapes.js';

const PARAMETERS: Record<string, string> = {
  slug: "The tenant's slug.",
  id: "The agent's id or slug.",
  agent: "The agent's id or slug.",
  version: "The version's number.",
};
const TENANT_HEADER = { 'X-Tenant': 'The tenant that the root token acts on, if not "default".' };

function jsonContent(shape: z.ZodType, io: 'input' | 'output'): object {
  const { $schema: _, ...schema } = z.toJSONSchema(shape, { io });
  return { 'application/json': { schema } };
}

function fileContent(mediaTypes: string[]): object {
  return Object.fromEntries(
    mediaTypes.map((type) => [type, { schema: { type: 'string', format: 'binary' } }]),
  );
}

const UPLOAD_HEADER = {
  'Idempotency-Key': "A call that repeats a key stores nothing, and gets the first call's answer.",
};

function operation(route: Route): object {
  const { name, summary, path, status, body, upload, params, query = {}, headers, response } = route;
  const parameter = (name: string, place: string, description: string | undefined): object => ({
    name,
    in: place,
    description,
    required: place === 'path',
    schema: { type: 'string' },
  });
  return {
    operationId: name,
    summary,
    parameters: [
      ...Array.from(path.matchAll(/:(\w+)/g), ([, key = '']) =>
        parameter(key, 'path', params?.[key] ?? PARAMETERS[key]),
      ),
      ...Object.entries(query).map(([key, description]) => parameter(key, 'query', description)),
      ...Object.entries({
        ...(upload && UPLOAD_HEADER),
        ...headers,
        ...(path.includes(':slug') ? {} : TENANT_HEADER),
      }).map(([key, description]) => parameter(key, 'header', description)),
    ],
    requestBody: upload
      ? { required: true, content: fileContent(upload.mediaTypes) }
      : body && { required: !body.safeParse({}).success, content: jsonContent(body, 'input') },
    responses: {
      [status]: {
        description: 'Done.',
        content:
          typeof response === 'string'
            ? fileContent([response, ...Object.values(route.formats ?? {})])
            : jsonContent(response, 'output'),
      },
      default: { $ref: '#/components/responses/Error' },
    },
  };
}

export function openApiDocument(routes: Route[]): object {
  const paths: Record<string, object> = {};
  for (const route of routes) {
    const path = route.path.replace(/:(\w+)/g, '{$1}');
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: operation(route) };
  }
  return {
    openapi: '3.1.0',
    info: {
      title: 'Turno',
      version: VERSION,
      description: 'Runs and configures agents. The rest is at /graphql.',
    },
    security: [{ bearer: [] }],
    paths,
    components: {
      securitySchemes: {
        bearer: { type: 'http', scheme: 'bearer', description: "The root token, or a tenant's API key." },
      },
      responses: {
        Error: { description: 'The code says what went wrong.', content: jsonContent(errorShape, 'output') },
      },
    },
  };
}
