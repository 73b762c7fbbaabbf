import type {
  AccountLink,
  AuditEntry as AuditRow,
  MemberRole as RoleName,
} from '../src/core/access/entities.js';
import type { Member as MemberRow } from '../src/core/access/members.js';
import type { NewLink } from '../src/features/team/links.js';
import { builder, enumOf } from './builder.js';
import { connectionOf, pageArgs } from './connection.js';

const MemberRole = enumOf<RoleName>('MemberRole', 'What a person may do, within one tenant.', {
  admin: 'Everything.',
  operator: 'Read and answer conversations, and work with contacts, records and bookings.',
});

const Member = builder.objectRef<MemberRow>('Member').implement({
  description: "A person of the tenant's team.",
  fields: (t) => ({
    id: t.exposeID('id', { description: "Their account's id, the same in every tenant." }),
    name: t.exposeString('name', { description: 'Their replies and changes are signed with it.' }),
    email: t.exposeString('email', { description: 'What they sign in with.' }),
    role: t.expose('role', { type: MemberRole, description: 'What they may do here.' }),
    isMe: t.boolean({
      description: 'Whether this is who asks.',
      resolve: ({ id }, _, { caller }) => id === caller.userId,
    }),
  }),
});

const MailLanguage = enumOf<'en' | 'es'>('MailLanguage', 'The language of a mail.', {
  en: 'English.',
  es: 'Spanish.',
});

const Invitation = builder.objectRef<AccountLink>('Invitation').implement({
  description: 'An invitation that has not been used. Only the hash of its link is stored.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'For revokeInvitation.' }),
    email: t.exposeString('email', { description: 'Whom it is for.' }),
    role: t.field({
      type: MemberRole,
      description: 'What they will be.',
      resolve: ({ role }) => role ?? 'operator',
    }),
    expiresAt: t.expose('expiresAt', { type: 'DateTime', description: 'When it stops working.' }),
  }),
});

const NewAccountLink = builder.objectRef<NewLink>('NewAccountLink').implement({
  description: 'An invitation or a reset link. It is shown this once, and works once.',
  fields: (t) => ({
    email: t.exposeString('email', { description: 'Whom it is for.' }),
    url: t.exposeString('url', { description: 'The link, under TURNO_PUBLIC_URL.' }),
    path: t.exposeString('path', { description: 'The same, without the host.' }),
    expiresAt: t.expose('expiresAt', { type: 'DateTime', description: 'When it stops working.' }),
    mailed: t.exposeBoolean('mailed', { description: 'Whether the mail server took it for them.' }),
  }),
});

const AuditEntry = builder.objectRef<AuditRow>('AuditEntry').implement({
  description: 'One change, and who made it. It holds no value that was sent.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'It never changes.' }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was made.' }),
    author: t.exposeString('author', {
      description: "The person's name at the time, the key's name, or root.",
    }),
    userId: t.exposeID('userId', { nullable: true, description: "The person's account." }),
    keyId: t.exposeID('keyId', { nullable: true, description: 'The key.' }),
    action: t.exposeString('action', {
      description: 'The mutation, the REST operation, or the MCP tool and its action.',
    }),
    targetId: t.exposeID('targetId', { nullable: true, description: 'What was changed.' }),
    subject: t.exposeString('subject', {
      nullable: true,
      description: "Its name, unless that could be a customer's.",
    }),
    fields: t.exposeStringList('fields', { description: 'The names of what was sent.' }),
  }),
});

const AuditEntryConnection = connectionOf(AuditEntry);

builder.queryFields((t) => ({
  members: t.field({
    type: [Member],
    description: "The tenant's team, by name.",
    resolve: (_, __, { use, caller }) => use.team.members(caller),
  }),
  invitations: t.field({
    type: [Invitation],
    description: 'The invitations that still work.',
    resolve: (_, __, { use, caller }) => use.team.invitations(caller),
  }),
  auditEntries: t.field({
    type: AuditEntryConnection,
    description: "The last year's changes, newest first.",
    args: {
      ...pageArgs,
      search: t.arg.string({ description: 'A part of the author, the action or the subject.' }),
    },
    resolve: (_, request, { use, caller }) => use.audit.list(caller, request),
  }),
}));

const memberArg = { type: 'ID', required: true, description: 'Their id or email.' } as const;

builder.mutationFields((t) => ({
  inviteMember: t.field({
    type: NewAccountLink,
    description:
      'Makes a link that joins this tenant, for 7 days, and mails it if it can. It replaces an earlier one.',
    args: {
      email: t.arg.string({ required: true, description: 'What they will sign in with.' }),
      role: t.arg({ type: MemberRole, required: true, description: 'What they may do.' }),
      language: t.arg({ type: MailLanguage, description: 'English if left out.' }),
    },
    resolve: (_, input, { use, caller }) => use.team.invite(caller, input),
  }),
  revokeInvitation: t.field({
    type: Invitation,
    description: 'Stops an invitation from working.',
    args: { invitation: t.arg.id({ required: true, description: 'Its id.' }) },
    resolve: (_, { invitation }, { use, caller }) => use.team.revokeInvitation(caller, invitation),
  }),
  setMemberRole: t.field({
    type: Member,
    description: "Changes a person's role, at once.",
    args: {
      member: t.arg(memberArg),
      role: t.arg({ type: MemberRole, required: true, description: 'The new one.' }),
    },
    resolve: (_, { member, role }, { use, caller }) => use.team.setRole(caller, member, role),
  }),
  removeMember: t.field({
    type: Member,
    description: 'Takes a person out of this tenant, and signs them out everywhere.',
    args: { member: t.arg(memberArg) },
    resolve: (_, { member }, { use, caller }) => use.team.remove(caller, member),
  }),
  createResetLink: t.field({
    type: NewAccountLink,
    description:
      'Makes a link that sets a new password, for a day. Only root gets one for an account that is in another tenant.',
    args: { member: t.arg(memberArg) },
    resolve: (_, { member }, { use, caller }) => use.team.resetLink(caller, member),
  }),
}));
