import type { FileStatus as FileStatusName, StoredFile } from '../src/core/files/entities.js';
import type { Attached } from '../src/engine/attached.js';
import { builder, enumOf } from './builder.js';
import { connectionOf, pageArgs } from './connection.js';
import { byId, type Context } from './context.js';
import { Problem } from './problem.js';

const FileStatus = enumOf<FileStatusName>('FileStatus', "Whether Turno has a file's bytes.", {
  pending: "It is being fetched from the customer's service.",
  kept: 'It has.',
  lost: 'It could not be fetched, or there was no room for it.',
});

export const File = builder.objectRef<StoredFile>('File').implement({
  description: 'An image, document or recording. Upload one with POST /api/tenants/:slug/files.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'It never changes.' }),
    name: t.exposeString('name', { description: 'What its sender called it.' }),
    mimeType: t.exposeString('mimeType', { description: 'Its media type.' }),
    size: t.exposeInt('size', { description: 'In bytes. 0 until it is kept.' }),
    url: t.string({
      nullable: true,
      description: 'Opens it with no token, for at least an hour. Null if it is lost.',
      resolve: (file, _, { use }) => use.files.url(file),
    }),
    status: t.expose('status', { type: FileStatus, description: 'Whether Turno has its bytes.' }),
    reason: t.string({
      nullable: true,
      description: 'Why it is lost, or was not transcribed.',
      resolve: ({ problem }) => problem?.message,
    }),
    problem: t.expose('problem', { type: Problem, nullable: true, description: 'The reason, with a code.' }),
    transcript: t.exposeString('transcript', { nullable: true, description: "A voice note's words." }),
    description: t.exposeString('description', {
      nullable: true,
      description: 'What a model is told of it.',
    }),
    contactId: t.exposeID('contactId', { nullable: true, description: 'The customer whose it is, if any.' }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was uploaded or received.' }),
  }),
});

const loadFile = byId(({ use, caller }, ids) => use.files.byIds(caller, ids));

/** Those of these files that have not been deleted, in order. */
export async function loadFiles(context: Context, ids: string[] = []): Promise<StoredFile[]> {
  return (await Promise.all(ids.map((id) => loadFile(context, id)))).filter((file) => file !== null);
}

const ABOUT = {
  place: 'A place on a map.',
  latitude: 'In degrees north.',
  longitude: 'In degrees east.',
  name: 'What is there.',
  address: 'Its street address.',
};

export const Location = builder.objectRef<NonNullable<Attached['location']>>('Location').implement({
  description: ABOUT.place,
  fields: (t) => ({
    latitude: t.exposeFloat('latitude', { description: ABOUT.latitude }),
    longitude: t.exposeFloat('longitude', { description: ABOUT.longitude }),
    name: t.exposeString('name', { nullable: true, description: ABOUT.name }),
    address: t.exposeString('address', { nullable: true, description: ABOUT.address }),
  }),
});

export const LocationInput = builder.inputType('LocationInput', {
  description: ABOUT.place,
  fields: (t) => ({
    latitude: t.float({ required: true, description: ABOUT.latitude }),
    longitude: t.float({ required: true, description: ABOUT.longitude }),
    name: t.string({ description: ABOUT.name }),
    address: t.string({ description: ABOUT.address }),
  }),
});

const FileStorage = builder.objectRef<{ usedBytes: number; maxBytes: number }>('FileStorage').implement({
  description: "How much room a tenant's files take.",
  fields: (t) => ({
    usedBytes: t.expose('usedBytes', {
      type: 'SafeInt',
      description: "Its own and its customers' together.",
    }),
    maxBytes: t.expose('maxBytes', {
      type: 'SafeInt',
      description: "The limit. Customers' files stop at 90% of it.",
    }),
  }),
});

const FileConnection = connectionOf(File);
const fileArg = { type: 'ID', required: true, description: "The file's id or name." } as const;

builder.queryFields((t) => ({
  file: t.field({
    type: File,
    nullable: true,
    description: 'One file.',
    args: { file: t.arg(fileArg) },
    resolve: (_, { file }, { use, caller }) => use.files.get(caller, file),
  }),
  files: t.field({
    type: FileConnection,
    description: "The business's own files, or its customers'.",
    args: {
      ofCustomers: t.arg.boolean({ description: "True lists all customers' files instead." }),
      contact: t.arg.id({ description: "Lists this contact's files instead." }),
      ...pageArgs,
    },
    resolve: (_, args, { use, caller }) => use.files.list(caller, args, args),
  }),
  fileStorage: t.field({
    type: FileStorage,
    description: "How much room the tenant's files take.",
    resolve: (_, _args, { use, caller }) => use.files.storage(caller),
  }),
}));

builder.mutationField('fetchFileAgain', (t) =>
  t.field({
    type: File,
    description: "Asks the customer's service for a lost file once more, as after making room.",
    args: { file: t.arg(fileArg) },
    resolve: (_, { file }, { use, caller }) => use.files.fetchAgain(caller, file),
  }),
);

builder.mutationField('deleteFile', (t) =>
  t.id({
    description:
      'Deletes a file, and gives its id. Refused while an agent, a record or a queued message has it.',
    args: { file: t.arg(fileArg) },
    resolve: async (_, { file }, { use, caller }) => (await use.files.delete(caller, file)).id,
  }),
);
