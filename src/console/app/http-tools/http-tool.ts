import { gql, type ResultOf } from '../api/graphql.js';

export const HTTP_TOOLS = gql(`query HttpTools {
  httpTools {
    id slug name description method url body pick timeoutSeconds headerNames missingHeaders enabled statusReason
    parameters { name type required description } usedBy { agents businessRules }
  }
}`);
export const UPDATE = gql(`mutation UpdateHttpTool($id: ID!, $input: HttpToolPatch!) {
  updateHttpTool(tool: $id, input: $input) { id }
}`);

export type HttpTool = ResultOf<typeof HTTP_TOOLS>['httpTools'][number];
export type Parameter = HttpTool['parameters'][number];

/** The names in the placeholders of a tool's URL and body, each once. */
export function placeholdersIn({ url, body }: Pick<HttpTool, 'url' | 'body'>): string[] {
  return [
    ...new Set(Array.from(`${url} ${body}`.matchAll(/\{\{\s*([\w$.]+)\s*\}\}/g), ([, name = '']) => name)),
  ];
}

/** The agents and business rules that name a tool. */
export function usersOf({ usedBy }: HttpTool): string {
  return [...usedBy.agents, ...usedBy.businessRules].join(', ');
}
