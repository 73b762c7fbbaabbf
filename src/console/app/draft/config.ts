import { gql, type ResultOf } from '../api/graphql.js';
import { t } from '../state/language.js';
import { AGENT_CONFIG } from './config-fragment.js';
import type { Flow } from './flow.js';

export const AGENT_SUMMARY = gql(`fragment AgentSummary on Agent {
  id slug name status currentVersion publishedVersion sharedPromptChanged
}`);
export type AgentSummary = ResultOf<typeof AGENT_SUMMARY>;

export const AGENT = gql(
  `query Agent($agent: ID!) {
  agent(agent: $agent) {
    ...AgentSummary
    config { ...EditableConfig }
  }
}`,
  [AGENT_SUMMARY, AGENT_CONFIG],
);

/** An agent with its draft. The fields that the schema calls JSON are given their shapes. */
export type Agent = NonNullable<ResultOf<typeof AGENT>['agent']> & {
  config: { flow: Flow | null; promptValues: Record<string, unknown>; toolsScope: Record<string, string[]> };
};
export type Config = Agent['config'];
export type Rule = Config['rules'][number];
export type Intent = Config['intents'][number];
export type Check = Config['checks'][number];

/** All that the editor can change. */
export type AgentValues = Config & Pick<Agent, 'name' | 'status'>;

/** The agent in a result of the `AGENT` query, if it exists. */
export function agentOf(data: ResultOf<typeof AGENT> | undefined): Agent | undefined {
  // The cast holds because the gateway validates the JSON fields before it stores them.
  return (data?.agent ?? undefined) as Agent | undefined;
}

export function statusNames(): Record<Agent['status'], string> {
  return {
    ACTIVE: t('Active', 'Activo'),
    PAUSED: t('Paused', 'En pausa'),
    ARCHIVED: t('Archived', 'Archivado'),
  };
}

/** The label of each field. Settings shows every switch and every number that is here, in this order. */
export function fieldNames(): Record<keyof Config, string> {
  return {
    systemPrompt: t('Instructions', 'Instrucciones'),
    promptTemplate: t('Shared instructions', 'Instrucciones compartidas'),
    promptValues: t('Values for the shared instructions', 'Valores de las instrucciones compartidas'),
    rules: t('Rules', 'Reglas'),
    intents: t('Intents', 'Intenciones'),
    flow: t('Flow', 'Flujo'),
    checks: t('Checks', 'Comprobaciones'),
    fallbackMode: t('When no rule or flow answers', 'Cuando no responde una regla ni el flujo'),
    fallbackMessages: t('Fixed message, by language', 'Mensaje fijo, por idioma'),
    language: t('Language', 'Idioma'),
    timezone: t('Time zone', 'Zona horaria'),
    locale: t('Dates that customers type', 'Fechas que escriben los clientes'),
    provider: t('Model provider', 'Proveedor de modelos'),
    model: t('Model', 'Modelo'),
    toolsScope: t('Entities that it may use', 'Entidades que puede usar'),
    toolIds: t('Integration and HTTP tools', 'Herramientas de integraciones y HTTP'),
    files: t('Files that the model may send', 'Archivos que el modelo puede enviar'),
    schedulesEnabled: t('Make and cancel bookings', 'Hacer y anular reservas'),
    knowledgeEnabled: t('Search your documents', 'Buscar en tus documentos'),
    handoffEnabled: t('Hand over to a person', 'Pasar a una persona'),
    memoryEnabled: t('Remember customers', 'Recordar a los clientes'),
    confirmWrites: t('Ask the customer before saving', 'Preguntar al cliente antes de guardar'),
    checkClaims: t('Check what the model says', 'Comprobar lo que dice el modelo'),
    handoffTimeoutMinutes: t(
      'Take the conversation back after (minutes)',
      'Retomar la conversación tras (minutos)',
    ),
    sessionTtlMinutes: t('New session after (minutes)', 'Nueva sesión tras (minutos)'),
    burstWindowMs: t('Wait for more messages (ms)', 'Esperar más mensajes (ms)'),
    maxSteps: t('Most steps in a turn', 'Máximo de pasos por turno'),
  };
}

type FieldHolding<Value> = { [Key in keyof Config]: Config[Key] extends Value ? Key : never }[keyof Config];

/** The fields of a config that hold a switch, or those that hold a number. */
export function fieldsOfType<Type extends 'boolean' | 'number'>(
  config: Config,
  type: Type,
): FieldHolding<Type extends 'boolean' ? boolean : number>[];
export function fieldsOfType(config: Config, type: string): string[] {
  return Object.keys(fieldNames()).filter((key) => typeof Reflect.get(config, key) === type);
}
