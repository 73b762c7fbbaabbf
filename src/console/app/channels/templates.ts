import { gql, type ResultOf } from '../api/graphql.js';
import { useQuery } from '../api/queries.js';

const TEMPLATES = gql(`query MessageTemplates($agent: ID!) {
  messageTemplates(agent: $agent) { name language text parameters buttons needs }
}`);

type Template = ResultOf<typeof TEMPLATES>['messageTemplates'][number];

/** The approved WhatsApp templates of an agent. There are none while they load, or with no agent. */
export function useTemplates(agent: string | null): Template[] {
  return useQuery(TEMPLATES, agent ? { agent } : null).data?.messageTemplates ?? [];
}

/** Names a template in a list. One name can be approved in several languages. */
export function templateKey({ name, language }: Pick<Template, 'name' | 'language'>): string {
  return `${name} (${language})`;
}

/** A template's text with these values in its gaps. */
export function filledTemplate({ text, parameters }: Template, values: string[]): string {
  return text.replace(/\{\{(\w+)\}\}/g, (gap, key) => values[parameters.indexOf(key)] || gap);
}
