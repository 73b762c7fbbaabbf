import type { Command } from 'commander';
import type { TemplateJson } from '../../../features/presets/json.js';
import { handle, subcommand } from '../command.js';
import { details } from '../output.js';
import { agentPath, showSaved } from './agent-json.js';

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

  handle(
    subcommand(presets, 'list', 'List the presets.', ['turno presets list']),
    async ({ api, showTable }) => {
      const rows = await api.graphql('{ result: presets { id description ruleCount entities } }');
      showTable(
        rows satisfies TemplateJson[],
        ({ id, entities, description }) => ({ preset: id, entities: entities.join(', '), description }),
        'There are no presets.',
      );
    },
  );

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
      const installed = await api.graphql(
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

  handle(
    subcommand(
      presets,
      'adopt <agent> <preset>',
      "Save a draft of an agent with today's flow of a preset or a template.",
      ['turno presets adopt clinica clinica'],
    ),
    async (context, agent, preset) => {
      const { id } = await context.api.graphql(
        'mutation ($agent: ID!, $preset: ID!) { result: adoptPreset(agent: $agent, preset: $preset) { id } }',
        { agent, preset },
      );
      showSaved(context, 'Saved', await context.api.rest('GET', agentPath(id)));
    },
  );

  const templates = subcommand(program, 'templates', 'Start from a ready-made agent.', [
    'turno templates create soporte --name "Mi Soporte"',
  ]);

  handle(
    subcommand(templates, 'list', 'List the templates.', ['turno templates list']),
    async ({ api, showTable }) => {
      const rows = await api.graphql('{ result: agentTemplates { id description ruleCount } }');
      showTable(
        rows satisfies TemplateJson[],
        ({ id, rule_count, description }) => ({ template: id, rules: rule_count, description }),
        'There are no templates.',
      );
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
      const { id } = await context.api.graphql(
        `mutation ($template: ID!, $name: String!, $language: String, $timezone: String) {
          result: createAgentFromTemplate(template: $template, name: $name, language: $language, timezone: $timezone) { id } }`,
        { template, name, language, timezone },
      );
      showSaved(context, 'Created', await context.api.rest('GET', agentPath(id)));
    },
  );
}
