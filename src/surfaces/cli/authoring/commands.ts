import type { Command } from 'commander';

export function addIntegrationCommands(program: Command): void {
  const integration = program.command('integration').description('Write and test integrations.');

  integration
    .command('new')
    .description('Write a starter integration.')
    .argument('<slug>', 'its name in lower case, such as my-crm')
    .argument('[folder]', 'where to write it; ./<slug> if left out')
    .action(async (slug, folder) => (await import('./starter.js')).writeStarter(slug, folder));

  integration
    .command('test')
    .description('Run the structural, functional and security checks. No real network call is made.')
    .argument('[folder]', "the integration's folder", '.')
    .action(async (folder) => (await import('./report.js')).testIntegration(folder));
}
