import type { Command } from 'commander';
import type { Permission } from '../../../core/setup/part.js';
import type { Change } from '../../../features/setup/changes.js';
import type { Exported, Plan } from '../../../features/setup/setups.js';
import { handle, subcommand } from '../command.js';
import { Failure } from '../failure.js';
import { confirm, readJsonFile } from '../input.js';
import { counted, note, oneLine, progress } from '../output.js';
import { readFolder, writeFolder } from '../setup-folder.js';

const PERMISSIONS: Record<Permission, string> = {
  delete: 'delete what the folder does not have, with its data',
  delete_values: 'delete only the values of a field that was removed',
  overwrite_drafts: "publish over an agent's unpublished draft",
  convert_values: 'alter stored values, as when a field gets another type',
  keep_bookings: 'change hours although upcoming bookings no longer fit them',
};
const MARKS: Record<Change['action'], string> = { create: '+', update: '~', delete: '-', keep: '?' };

const flagOf = (permission: string): string => `--${permission.replaceAll('_', '-')}`;

interface ApplyFlags {
  dryRun?: boolean;
  yes?: boolean;
  skipChecks?: boolean;
  secrets?: string;
}

export function addSetupCommands(program: Command): void {
  handle(
    subcommand(program, 'export <folder>', "Write the tenant's set-up as files, for git.", [
      'turno export clinica-sol',
    ]),
    async ({ api, show }, folder) => {
      const { files, secrets, notes } = await api.rest<Exported>('GET', await api.tenantPath('/setup'));
      const { written, removed } = writeFolder(folder, files);
      const lines = [
        `${folder} has ${counted(files.length, 'file')}: ${written.length} written, ${removed.length} removed.`,
        ...notes.map(({ path, message }) => `${path}: ${message}`),
        ...section('Secrets that were left out:', secrets),
      ];
      show({ files: files.map(({ path }) => path), written, removed, secrets, notes }, lines.join('\n'));
    },
  );

  const apply = subcommand(program, 'apply <folder>', 'Make the tenant match such files, all or nothing.', [
    'turno apply clinica-sol --dry-run',
    'turno apply clinica-sol --tenant clinica-luna --secrets secrets.json',
  ])
    .option('--dry-run', 'show what would change, run the checks, and change nothing')
    .option('--secrets <file>', 'a JSON object of secrets by name, or - for standard input')
    .option('--skip-checks', "do not run the agents' checks")
    .option('--yes', 'do not ask');
  for (const [permission, about] of Object.entries(PERMISSIONS)) apply.option(flagOf(permission), about);

  handle<ApplyFlags>(apply, async ({ api, flags, show }, folder) => {
    const given = apply.options.filter((option) => Reflect.get(flags, option.attributeName()));
    const input = {
      files: readFolder(folder),
      allow: Object.keys(PERMISSIONS).filter((one) => given.some(({ long }) => long === flagOf(one))),
      secrets: flags.secrets ? await readJsonFile(flags.secrets) : undefined,
      skip_checks: flags.skipChecks,
    };
    const send = async (path: string, more: object = {}): Promise<Plan> => {
      progress('Working…');
      const plan = await api.rest<Plan>('POST', await api.tenantPath(path), { ...input, ...more });
      progress('');
      return plan;
    };

    // The checks may ask a model, so they run only in the last request.
    const preview = await send('/setup/preview', flags.dryRun ? {} : { skip_checks: true });
    const isChange = preview.changes.some(({ action }) => action !== 'keep');
    const lacking = `It needs ${preview.needs.map(flagOf).join(' and ')}.`;
    if (flags.dryRun || !isChange) {
      const end = isChange ? 'Nothing was changed: this was a dry run.' : 'There is nothing to change.';
      const lines = [...changeLines(preview), end, ...(preview.needs.length > 0 ? [lacking] : [])];
      return show(preview, [...lines, ...outcomeLines(preview)].join('\n'));
    }

    // With --json, standard output is the result alone.
    const shown = changeLines(preview).join('\n');
    if (flags.json) note(shown);
    else show(null, shown);
    if (preview.needs.length > 0) throw new Failure('conflict', `Nothing was changed. ${lacking}`);
    await confirm('Apply these changes?', flags.yes);
    const plan = await send('/setup', { expect: preview.digest }).catch((error: unknown) => {
      if (!(error instanceof Failure) || error.code !== 'checks_failed') throw error;
      error.advice = 'Nothing was changed. Mend the files or the checks, or pass --skip-checks.';
      throw error;
    });
    const count = plan.changes.filter(({ action }) => action !== 'keep').length;
    show(plan, [`Applied ${counted(count, 'change')}.`, ...outcomeLines(plan)].join('\n'));
  });
}

function changeLines({ changes }: Plan): string[] {
  const linesOf = ({ action, kind, name, fields, diff, effects }: Change): string[] => [
    `${MARKS[action]} ${[kind, oneLine(name)].filter(Boolean).join('/')}${fields.length > 0 ? `: ${fields.join(', ')}` : ''}`,
    ...diff.map((line) => `    ${line}`),
    ...effects.map(({ message, needs }) => `    ! ${oneLine(message)}${needs ? ` (${flagOf(needs)})` : ''}`),
  ];
  const kept = changes.filter(({ action }) => action === 'keep');
  const blocks = [
    changes.filter(({ action }) => action !== 'keep').flatMap(linesOf),
    kept.length > 0
      ? ['Not in the folder, and kept unless you pass --delete:', ...kept.flatMap(linesOf)]
      : [],
  ];
  return blocks.flatMap((lines) => (lines.length > 0 ? [...lines, ''] : []));
}

function outcomeLines({ checks_passed: passed, secrets }: Plan): string[] {
  return [
    ...(passed > 0 ? [`${counted(passed, 'check')} passed.`] : []),
    ...section('Secrets to fill in, with --secrets or in the console:', secrets),
  ];
}

function section(title: string, names: string[]): string[] {
  return names.length > 0 ? ['', title, ...names.map((name) => `  ${name}`)] : [];
}
