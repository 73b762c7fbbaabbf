import type { Command } from 'commander';
import { addCommonOptions } from './command.js';
import { addAgentCommands } from './commands/agents.js';
import { addBookingCommands } from './commands/bookings.js';
import { addChannelCommands } from './commands/channels.js';
import { addChatCommand } from './commands/chat.js';
import { addContactCommands } from './commands/contacts.js';
import { addDiaryCommands } from './commands/diary.js';
import { addFileCommands } from './commands/files.js';
import { addIntegrationAdminCommands } from './commands/integrations.js';
import { addJobCommands } from './commands/jobs.js';
import { addKnowledgeCommands } from './commands/knowledge.js';
import { addMcpCommand } from './commands/mcp.js';
import { addMessageCommands } from './commands/messages.js';
import { addPresetCommands } from './commands/presets.js';
import { addRecordCommands } from './commands/records.js';
import { addReportCommands } from './commands/reports.js';
import { addRunCommands } from './commands/runs.js';
import { addSetupCommands } from './commands/setup.js';
import { addTeamCommands } from './commands/team.js';
import { addWebhookCommands } from './commands/webhooks.js';

const HELP = `
Commands find the server on this machine and its admin token from the settings that
"turno serve" reads, so run them in its folder. For another, set TURNO_URL and TURNO_TOKEN.

Examples:
  $ turno presets install clinica
  $ turno chat clinica
  $ turno channels connect whatsapp clinica

Exit codes: 1 refused or failed, 2 wrong usage, 3 token refused, 4 not found, 5 server unreachable or busy.`;

/** The commands that call a running gateway's public API. None loads a package before it runs. */
export function addClientCommands(program: Command): void {
  // Otherwise the program would take a subcommand's --version as its own.
  program.enablePositionalOptions().addHelpText('after', HELP);
  addCommonOptions(program);

  addAgentCommands(program);
  addChatCommand(program);
  addPresetCommands(program);
  addSetupCommands(program);
  addChannelCommands(program);
  addContactCommands(program);
  addRecordCommands(program);
  addBookingCommands(program);
  addDiaryCommands(program);
  addKnowledgeCommands(program);
  addFileCommands(program);
  addMessageCommands(program);
  addRunCommands(program);
  addReportCommands(program);
  addJobCommands(program);
  addTeamCommands(program);
  addWebhookCommands(program);
  addIntegrationAdminCommands(program);
  addMcpCommand(program);
}
