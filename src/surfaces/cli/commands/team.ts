import type { Command } from 'commander';
import { handle, subcommand, wholeNumber } from '../command.js';
import { PAGE_INFO } from '../graphql.js';
import { localTime } from '../output.js';

const MEMBER = 'id name email role';
const LINK = 'email url expiresAt mailed';

export function addTeamCommands(program: Command): void {
  const team = subcommand(
    program,
    'team',
    'Invite people, reset their passwords, and see who changed what.',
    ['turno team invite desk@example.com'],
  );

  handle(
    subcommand(team, 'list', "List the tenant's people.", ['turno team list']),
    async ({ api, showTable }) => {
      const members = await api.graphql(`query { result: members { ${MEMBER} } }`);
      showTable(members, ({ name, email, role }) => ({ name, email, role }), 'Nobody has joined yet.');
    },
  );

  handle<{ admin?: boolean }>(
    subcommand(team, 'invite <email>', 'Print a link that joins the tenant.', [
      'turno team invite desk@example.com',
    ]).option('--admin', 'as an admin, and not an operator'),
    async ({ api, flags, show }, email) => {
      const link = await api.graphql(
        `mutation ($email: String!, $role: MemberRole!) { result: inviteMember(email: $email, role: $role) { ${LINK} } }`,
        { email, role: flags.admin ? 'ADMIN' : 'OPERATOR' },
      );
      show(
        link,
        `${link.mailed ? 'This link was mailed' : 'Give this link'} to ${link.email}. It works once, for 7 days.\n${link.url}`,
      );
    },
  );

  handle(
    subcommand(team, 'reset-password <email>', 'Print a link that sets a new password.', [
      'turno team reset-password desk@example.com',
    ]),
    async ({ api, show }, email) => {
      const link = await api.graphql(
        `mutation ($email: ID!) { result: createResetLink(member: $email) { ${LINK} } }`,
        { email },
      );
      show(link, `Give this link to ${link.email}. It works once, for a day.\n${link.url}`);
    },
  );

  handle(
    subcommand(team, 'remove <email>', 'Take a person out of the tenant.', [
      'turno team remove desk@example.com',
    ]),
    async ({ api, show }, email) => {
      const member = await api.graphql(
        `mutation ($email: ID!) { result: removeMember(member: $email) { ${MEMBER} } }`,
        { email },
      );
      show(member, `${member.name} was removed, and is signed out.`);
    },
  );

  handle<{ limit: number; search?: string }>(
    subcommand(team, 'changes', 'List who changed what, newest first.', ['turno team changes --search agent'])
      .option('--search <words>', 'a part of the author, the action or the subject')
      .option('--limit <number>', 'how many', wholeNumber, 20),
    async ({ api, flags, showTable }) => {
      const rows = await api.list(
        `query ($first: Int, $after: String, $search: String) { result: auditEntries(first: $first, after: $after, search: $search) {
          nodes { createdAt author action subject targetId fields } ${PAGE_INFO} } }`,
        { first: flags.limit, search: flags.search },
      );
      showTable(
        rows,
        ({ created_at, author, action, subject, target_id }) => ({
          when: localTime(created_at),
          author,
          action,
          of: subject ?? target_id,
        }),
        'No change was found.',
      );
    },
  );
}
