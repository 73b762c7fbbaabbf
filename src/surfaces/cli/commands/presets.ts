import type { Command } from 'commander';
import { handle, subcommand } from '../command.js';
import { details, table } from '../output.js';
import { agentPath, showSaved } from './agent-json.js';

interface Template {
  id: string;
  description: string;
  rule_count: number;
}

interface Installed {
  agent: { slug: string };
  entities: { slug: string }[];
  reused: string[];
}

interface Settings {
  language: string;
  timezone?: string;
}

function withSettings(command: Command): Command {
  return command
    .option('--language <tag>', 'of its texts: es or en', 'es')
    .option('--timezone <zone>', "such as America/Mexico_City; the server's if left out");
}

export function addPresetCommands(program: Command): void {
  const presets = subcommand(program, 'presets', "Start from an industry's entities and agent.", [
    'turno presets install clinica',
  ]);

  handle(subcommand(presets, 'list', 'List the presets.', ['turno presets list']), async ({ api, show }) => {
    const rows = await api.graphql<(Template & { entities: string[] })[]>(
      '{ result: presets { id description ruleCount entities } }',
    );
    const text = table(
      rows,
      {
        preset: (row) => row.id,
        entities: (row) => row.entities.join(', '),
        description: (row) => row.description,
      },
      'There are no presets.',
    );
    show(rows, text);
  });

  handle<Settings>(
    withSettings(
      subcommand(
        presets,
        'install <preset>',
        "Create a preset's entities and agent. What is there already stays.",
        ['turno presets install clinica --language en --timezone America/Chicago'],
      ),
    ),
    async ({ api, flags: { language, timezone }, show }, preset) => {
      const installed = await api.graphql<Installed>(
        `mutation ($preset: ID!, $language: String, $timezone: String) {
          result: installPreset(preset: $preset, language: $language, timezone: $timezone) {
            agent { id slug name } entities { id slug name } reused } }`,
        { preset, language, timezone },
      );
      const { agent, entities, reused } = installed;
      const parts = details({
        agent: agent.slug,
        entities: entities.map(({ slug }) => slug).join(', '),
        'already there': reused.join(', ') || undefined,
      });
      show(installed, `${parts}\n\nTry it: turno chat ${agent.slug}`);
    },
  );

  const templates = subcommand(program, 'templates', 'Start from a ready-made agent.', [
    'turno templates create soporte --name "Mi Soporte"',
  ]);

  handle(
    subcommand(templates, 'list', 'List the templates.', ['turno templates list']),
    async ({ api, show }) => {
      const rows = await api.graphql<Template[]>('{ result: agentTemplates { id description ruleCount } }');
      const text = table(
        rows,
        { template: (row) => row.id, rules: (row) => row.rule_count, description: (row) => row.description },
        'There are no templates.',
      );
      show(rows, text);
    },
  );

  handle<Settings & { name?: string }>(
    withSettings(
      subcommand(templates, 'create <template>', 'Create an agent from a template.', [
        'turno templates create soporte --name "Mi Soporte"',
      ]),
    ).option('--name <name>', "the agent's; the template's own if left out"),
    async (context, template) => {
      const { name = template, language, timezone } = context.flags;
      const { id } = await context.api.graphql<{ id: string }>(
        `mutation ($template: ID!, $name: String!, $language: String, $timezone: String) {
          result: createAgentFromTemplate(template: $template, name: $name, language: $language, timezone: $timezone) { id } }`,
        { template, name, language, timezone },
      );
      showSaved(context, 'Created', await context.api.rest('GET', agentPath(id)));
    },
  );
}
