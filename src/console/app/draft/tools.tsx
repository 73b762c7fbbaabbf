import type { ReactNode } from 'react';
import { gql } from '../api/graphql.js';
import { useQuery } from '../api/queries.js';
import { entityNoun } from '../records/entity.js';
import { t } from '../state/language.js';
import { type InputProps, namesById, SelectField } from '../ui/fields.js';
import type { Config } from './config.js';

/** Each tool's title, by its name in a config. */
export type Tools = Record<string, string>;

const INTEGRATIONS = gql(
  `query IntegrationTools { integrations { name status tools { id name } } httpTools { name slug parameters { name } } }`,
);

function bookingTools(): [name: string, title: string][] {
  return [
    ['query_services', t('List the services', 'Ver los servicios')],
    ['query_available_slots', t('Find free times', 'Buscar horas libres')],
    ['create_booking', t('Make a booking', 'Hacer una reserva')],
    ['query_bookings', t('List their bookings', 'Ver sus reservas')],
    ['cancel_booking', t('Cancel a booking', 'Anular una reserva')],
    ['move_booking', t('Move a booking', 'Cambiar una reserva')],
    ['confirm_booking', t('Confirm attendance', 'Confirmar asistencia')],
    ['join_waitlist', t('Join the waiting list', 'Entrar en la lista de espera')],
    ['leave_waitlist', t('Leave the waiting list', 'Salir de la lista de espera')],
  ];
}

export function toolTitle(tool: string): string {
  const builtIn = new Map([
    ...bookingTools(),
    ['note_booking', t('Add a note to a booking', 'Anotar en una reserva')],
    ['answer_offer', t('Answer an offered time', 'Responder a un horario ofrecido')],
    ['search_knowledge', t('Search the documents', 'Buscar en los documentos')],
    ['handoff_to_human', t('Hand over to a person', 'Pasar a una persona')],
  ]);
  const verbs: Record<string, string> = {
    query: t('Look up', 'Consultar'),
    create: t('Add to', 'Añadir a'),
    update: t('Change', 'Cambiar'),
  };
  return (
    builtIn.get(tool) ??
    tool.replace(/^(query|create|update)_(.+)/, (_, verb, entity) => `${verbs[verb]} ${entityNoun(entity)}`)
  );
}

/** The types of a value that a model fills in: an HTTP tool's parameter, or a detail that a stage collects. */
export function parameterTypeNames(): Record<'STRING' | 'NUMBER' | 'INTEGER' | 'BOOLEAN', string> {
  return {
    STRING: t('Text', 'Texto'),
    NUMBER: t('Number', 'Número'),
    INTEGER: t('Whole number', 'Número entero'),
    BOOLEAN: t('Yes or no', 'Sí o no'),
  };
}

export function useIntegrationTools(): Tools {
  const active =
    useQuery(INTEGRATIONS, {}).data?.integrations.filter(({ status }) => status === 'ACTIVE') ?? [];
  return namesById(
    active.flatMap(({ name, tools }) =>
      tools.map((tool) => ({ id: tool.id, name: `${name}: ${tool.name}` })),
    ),
  );
}

/** Each title has the tool's parameters, which a rule or a node must pass by name. */
export function useHttpTools(): Tools {
  const tools = useQuery(INTEGRATIONS, {}).data?.httpTools ?? [];
  return Object.fromEntries(
    tools.map(({ name, slug, parameters }) => [
      name,
      `HTTP: ${slug}(${parameters.map((one) => one.name).join(', ')})`,
    ]),
  );
}

/** The tools that a config allows, for a form's choices. The gateway checks them on saving. */
export function useTools(config: Config): Tools {
  const own = [
    ...(config.schedulesEnabled ? bookingTools().map(([name]) => name) : []),
    ...(config.knowledgeEnabled ? ['search_knowledge'] : []),
    ...(config.handoffEnabled ? ['handoff_to_human'] : []),
    ...Object.entries(config.toolsScope).flatMap(([entity, verbs]) =>
      verbs.map((verb) => `${verb}_${entity}`),
    ),
  ];
  return Object.fromEntries([
    ...own.map((tool) => [tool, toolTitle(tool)]),
    ...Object.entries(useIntegrationTools()).filter(([id]) => config.toolIds?.includes(id) ?? true),
    ...Object.entries(useHttpTools()).filter(([id]) => config.toolIds?.includes(id)),
  ]);
}

export function ToolField({
  tools,
  label = t('Tool', 'Herramienta'),
  blank = '—',
  ...field
}: Omit<InputProps<string>, 'label'> & { tools: Tools; label?: string; blank?: string }): ReactNode {
  const none = t(
    'This agent has no tools. Allow some in Settings.',
    'Este agente no tiene herramientas. Permite alguna en Ajustes.',
  );
  return (
    <SelectField<string>
      {...field}
      label={label}
      blank={blank}
      options={tools}
      hint={Object.keys(tools).length === 0 ? none : undefined}
    />
  );
}
