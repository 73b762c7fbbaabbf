#!/usr/bin/env node
import { program } from 'commander';
import { addBackupCommands } from './app/commands/backup-commands.js';
import { addDoctorCommand } from './app/commands/doctor/command.js';
import { VERSION } from './platform/version.js';
import { addIntegrationCommands } from './surfaces/cli/authoring/commands.js';
import { USAGE_EXIT_CODE } from './surfaces/cli/failure.js';
import { addClientCommands } from './surfaces/cli/program.js';

program.name('turno').description('One agent behind chat channels and an HTTP API.').version(VERSION);
// Commands that are added from here on inherit both.
program
  .showHelpAfterError('Add --help for the options and examples.')
  .exitOverride(({ exitCode }) => process.exit(exitCode && USAGE_EXIT_CODE));

program
  .command('serve')
  .description('Start the gateway. Settings come from the environment and from .env.')
  .option('--demo', 'install a demo agent on the first start')
  .option('--new-secret-key', 'start although stored secrets were saved under another TURNO_SECRET_KEY')
  .action(async (flags) => (await import('./app/commands/serve.js')).serve(flags));

addDoctorCommand(program);
addBackupCommands(program);
addClientCommands(program);
program
  .command('rotate-key')
  .description(
    'Encrypt every stored secret under TURNO_NEW_SECRET_KEY, or a generated key. Stop the gateway first.',
  )
  .option('--skip-unreadable', 'go on although some secrets were saved under a lost key')
  .action(async (flags) => (await import('./app/commands/rotate-key.js')).rotateKey(flags));

addIntegrationCommands(program);

await program.parseAsync();
