import type { Command } from 'commander';

export function addBackupCommands(program: Command): void {
  program
    .command('backup')
    .description('Write the whole database to a new file. It takes the settings of serve.')
    .argument('<file>', 'the file to write, such as turno.backup')
    .action(async (file) => (await import('./backup.js')).backupCommand(file));

  program
    .command('restore')
    .description(
      'Fill an empty database, embedded or PostgreSQL, from a backup. It takes the settings of serve.',
    )
    .argument('<file>', 'a file that backup wrote')
    .option('--new-secret-key', 'restore although its secrets were saved under another TURNO_SECRET_KEY')
    .action(async (file, flags) => (await import('./backup.js')).restoreCommand(file, flags));
}
