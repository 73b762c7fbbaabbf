import type { Flow } from '../flow/flow.js';
import type { RunPath } from '../runs/trace.js';
import { t } from '../state/language.js';

export interface Rule {
  type: 'EXACT' | 'CONTAINS' | 'STARTS_WITH' | 'REGEX';
  pattern: string[];
  response: string;
  buttons: string[];
  action: {
    type: 'HANDOFF' | 'TOOL';
    tool?: string | null;
    arguments?: Record<string, unknown> | null;
  } | null;
}
export interface Expectation {
  path: RunPath | null;
  node: string | null;
  tool: string | null;
  contains: string[];
}
export interface Check {
  name: string;
  language: string | null;
  turns: { message: string; expect: Expectation }[];
}

export interface Config {
  systemPrompt: string;
  promptTemplate: string | null;
  promptValues: Record<string, unknown>;
  rules: Rule[];
  flow: Flow | null;
  checks: Check[];
  fallbackMode: 'LLM' | 'MESSAGE' | 'SILENT';
  fallbackMessages: Record<string, unknown>;
  language: string;
  timezone: string;
  provider: string | null;
  model: string | null;
  maxSteps: number | null;
  sessionTtlMinutes: number | null;
  burstWindowMs: number | null;
  handoffTimeoutMinutes: number | null;
  toolsScope: Record<string, string[]>;
  toolIds: string[] | null;
  handoffEnabled: boolean;
  memoryEnabled: boolean;
  knowledgeEnabled: boolean;
  schedulesEnabled: boolean;
}
export type AgentStatus = 'ACTIVE' | 'PAUSED' | 'ARCHIVED';
export interface AgentSummary {
  id: string;
  slug: string;
  name: string;
  status: AgentStatus;
  currentVersion: number;
  publishedVersion: number;
}
export interface Agent extends AgentSummary {
  config: Config;
}
export type AgentValues = Config & Pick<Agent, 'name' | 'status'>;

export function statusNames(): Record<AgentStatus, string> {
  return {
    ACTIVE: t('Active', 'Activo'),
    PAUSED: t('Paused', 'En pausa'),
    ARCHIVED: t('Archived', 'Archivado'),
  };
}

export function fieldNames(): Record<keyof Config, string> {
  return {
    systemPrompt: t('Instructions', 'Instrucciones'),
    promptTemplate: t('Shared instructions', 'Instrucciones compartidas'),
    promptValues: t('Values for the shared instructions', 'Valores de las instrucciones compartidas'),
    rules: t('Rules', 'Reglas'),
    flow: t('Flow', 'Flujo'),
    checks: t('Checks', 'Comprobaciones'),
    fallbackMode: t('When no rule or flow answers', 'Cuando no responde una regla ni el flujo'),
    fallbackMessages: t('Fixed message, by language', 'Mensaje fijo, por idioma'),
    language: t('Language', 'Idioma'),
    timezone: t('Time zone', 'Zona horaria'),
    provider: t('AI provider', 'Proveedor de IA'),
    model: t('Model', 'Modelo'),
    maxSteps: t('Tool rounds in a turn', 'Rondas de herramientas por turno'),
    sessionTtlMinutes: t('Start afresh after (minutes)', 'Empezar de nuevo tras (minutos)'),
    burstWindowMs: t('Wait for more messages (ms)', 'Esperar más mensajes (ms)'),
    handoffTimeoutMinutes: t(
      'Take the conversation back after (minutes)',
      'Retomar la conversación tras (minutos)',
    ),
    toolsScope: t('Records that it may use', 'Registros que puede usar'),
    toolIds: t('Integration tools', 'Herramientas de integraciones'),
    handoffEnabled: t('Hand over to a person', 'Pasar a una persona'),
    memoryEnabled: t('Remember customers', 'Recordar a los clientes'),
    knowledgeEnabled: t('Search your documents', 'Buscar en tus documentos'),
    schedulesEnabled: t('Make and cancel bookings', 'Hacer y cancelar reservas'),
  };
}
