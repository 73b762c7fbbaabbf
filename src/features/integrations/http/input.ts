import { z } from 'zod';
import { placeholdersOf } from '../../../engine/template.js';
import { invalidInput } from '../../../platform/errors.js';
import { filledText, says } from '../../../platform/input.js';
import { slug } from '../../../platform/slug.js';
import { type Issue, issueAt } from '../../../sdk/problem.js';
import { HTTP_METHODS, type HttpTool, PARAMETER_TYPES } from '../entities.js';
import { CONTACT_VALUES } from './arguments.js';
import { headersInput } from './headers.js';
import { PICK_PATH } from './reply.js';
import { bodyTexts, parseTemplate } from './request.js';

const MAX_PARAMETERS = 30;
const MAX_PLACEHOLDERS = 100;
const PARAMETER_NAME = /^[a-z]\w{0,59}$/i;

const parameter = z.strictObject({
  name: z
    .string()
    .regex(PARAMETER_NAME, says('bad_parameter_name', 'must be letters without accents, digits and _')),
  type: z
    .enum(PARAMETER_TYPES)
    .nullish()
    .transform((type) => type ?? 'string'),
  required: z
    .boolean()
    .nullish()
    .transform((required) => required ?? true),
  description: z
    .string()
    .trim()
    .max(500)
    .nullish()
    .transform((text) => text ?? ''),
});

const pickPath = filledText(200).regex(
  PICK_PATH,
  says('bad_pick', 'must be a path such as order.status, orders[0] or items[].name'),
);

const fields = {
  slug: slug.describe('It is named http:<slug>.'),
  description: filledText(1000).describe('What it does and when to call it, for the model.'),
  method: z
    .preprocess(
      (given: string) => (typeof given === 'string' ? given.toUpperCase() : given),
      z.enum(HTTP_METHODS),
    )
    .nullish()
    .describe('GET if left out.'),
  url: filledText(2000).describe(
    '{{name}} in its path or query is a parameter. {{$contact.phone}} is the number that the channel verified.',
  ),
  body: z
    .preprocess(
      (given: unknown) => (typeof given === 'object' && given ? JSON.stringify(given, null, 2) : given),
      z.string().trim().max(16_000).nullish(),
    )
    .optional()
    .describe('JSON, or a form such as a={{a}}&b={{b}}.'),
  parameters: z
    .array(parameter)
    .max(MAX_PARAMETERS)
    .nullish()
    .describe('If left out, each placeholder is a required string.'),
  pick: z
    .preprocess(
      (given: string | string[]) => (typeof given === 'string' ? [given].filter(Boolean) : given),
      z.array(pickPath).max(50),
    )
    .nullish()
    .describe('The paths of the reply to keep, such as order.status or items[].name. All if left out.'),
  timeout_seconds: z.int().min(1).max(30).nullish().describe('10 if left out.'),
};

export const httpToolInput = z.strictObject({ ...fields, headers: headersInput.nullish() });
export const httpToolPatch = httpToolInput.partial().extend({ enabled: z.boolean().optional() });

/** A tool as it is shown: its headers by name alone. */
type HttpToolFile = z.output<z.ZodObject<typeof fields>> & { header_names: string[] };

/** All that an admin sets of a tool, but for its headers. */
export type Definition = Pick<
  HttpTool,
  'slug' | 'description' | 'method' | 'url' | 'body' | 'parameters' | 'pick' | 'timeoutSeconds'
>;

export function fileOf(tool: HttpTool): HttpToolFile {
  const { slug, description, method, url, body, pick, timeoutSeconds, headerNames } = tool;
  return {
    slug,
    description,
    method,
    url,
    header_names: headerNames,
    body: body ?? null,
    // PostgreSQL has its own order of keys.
    parameters: tool.parameters.map(({ name, type, required, description }) => ({
      name,
      type,
      required,
      description,
    })),
    pick,
    timeout_seconds: timeoutSeconds,
  };
}

/** Fills in the defaults, and refuses a tool whose placeholders and parameters do not agree. */
export function definitionOf(given: Omit<HttpToolFile, 'header_names'>): Definition {
  const template = parseTemplate(given);
  const texts = {
    url: [...template.segments, ...template.query.map(({ value }) => value)],
    body: bodyTexts(template),
  };
  const used = new Set([...texts.url, ...texts.body].flatMap(placeholdersOf));
  const parameters =
    given.parameters ??
    [...used].filter((name) => PARAMETER_NAME.test(name)).map((name) => parameter.parse({ name }));
  const known = [...parameters.map(({ name }) => name), ...CONTACT_VALUES];
  const issues = Object.entries(texts).flatMap(([path, own]) => placeholderIssues(path, own, known));

  const inPath = template.segments.flatMap(placeholdersOf);
  for (const [index, { name, required }] of parameters.entries()) {
    const at = `parameters[${index}]`;
    if (known.indexOf(name) < index) issues.push(issueAt(`${at}.name`, 'parameter_twice', 'is there twice'));
    if (!used.has(name))
      issues.push(issueAt(`${at}.name`, 'parameter_unused', 'is in neither the URL nor the body'));
    if (!required && inPath.includes(name))
      issues.push(issueAt(`${at}.required`, 'optional_in_path', "a parameter in the URL's path is required"));
  }
  if (parameters.length > MAX_PARAMETERS) issues.push(tooMany('parameters', MAX_PARAMETERS));
  const method = given.method ?? 'GET';
  if (method === 'GET' && template.body) issues.push(issueAt('body', 'body_of_get', 'a GET has no body'));
  if (issues.length > 0) throw invalidInput(issues);

  const { slug, description, url, body, pick, timeout_seconds: seconds } = given;
  return {
    slug,
    description,
    method,
    url,
    body: body || null,
    parameters,
    pick: pick ?? [],
    timeoutSeconds: seconds ?? 10,
  };
}

function placeholderIssues(path: string, texts: string[], known: string[]): Issue[] {
  // Looser than a placeholder, so that a misspelt one is not sent as it stands.
  const written = texts.flatMap((text) => text.match(/\{\{[^{}]*\}?\}?/g) ?? []);
  if (written.length > MAX_PLACEHOLDERS) return [tooMany(path, MAX_PLACEHOLDERS)];
  return [...new Set(written)]
    .filter((placeholder) => !known.includes(placeholdersOf(placeholder)[0] ?? ''))
    .map((placeholder) =>
      issueAt(path, 'unknown_parameter', '{placeholder} is none of: {known}', { placeholder, known }),
    );
}

function tooMany(path: string, maximum: number): Issue {
  return issueAt(path, 'too_many_placeholders', 'has over {maximum} placeholders', { maximum });
}
