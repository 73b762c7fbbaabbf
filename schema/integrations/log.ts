import type { IntegrationLog as LogRow } from '../../src/features/integrations/entities.js';
import { builder, enumOf } from '../builder.js';
import { connectionOf, pageArgs } from '../connection.js';
import { slugArg } from './integration.js';

const IntegrationLogEvent = enumOf('IntegrationLogEvent', "What a line of an integration's log is about.", {
  lifecycle: 'A change of its status, config or version.',
  call: 'A call of a tool.',
  test: 'A test.',
  output: 'What a handler logged or printed.',
  breaker: 'Failures deactivated it.',
});

const IntegrationLogLevel = enumOf('IntegrationLogLevel', 'How serious a line is.', {
  debug: "A detail for the integration's author.",
  info: 'Things went as they should.',
  warn: 'Something went wrong, and the call went on.',
  error: 'Something failed.',
});

const IntegrationLog = builder.objectRef<LogRow>('IntegrationLog').implement({
  description: "A line of an integration's log. Secrets are taken out before it is saved.",
  fields: (t) => ({
    id: t.exposeID('id', { description: 'It never changes.' }),
    event: t.expose('event', { type: IntegrationLogEvent, description: 'What it is about.' }),
    level: t.expose('level', { type: IntegrationLogLevel, description: 'How serious it is.' }),
    tool: t.exposeString('tool', { nullable: true, description: 'The tool that was called.' }),
    message: t.exposeString('message', { description: 'What happened.' }),
    durationMs: t.exposeInt('durationMs', { nullable: true, description: 'How long the call or test took.' }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was saved.' }),
  }),
});

export const IntegrationLogConnection = connectionOf(IntegrationLog);

builder.queryField('integrationLogs', (t) =>
  t.field({
    type: IntegrationLogConnection,
    description: "The last 1000 lines of this tenant's log of an integration.",
    args: { slug: t.arg(slugArg), ...pageArgs },
    resolve: (_, { slug, ...page }, { use, caller }) => use.integrations.logs(caller, slug, page),
  }),
);
