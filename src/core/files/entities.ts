import { defineEntity, type InferEntity } from '@mikro-orm/postgresql';
import { tenantRow } from '../../platform/columns.js';
import type { Problem } from '../../sdk/problem.js';

/** A customer's file is `pending` until it has been fetched from their service, and `lost` if it could not be. */
export const FILE_STATUSES = ['pending', 'kept', 'lost'] as const;
export type FileStatus = (typeof FILE_STATUSES)[number];

/** A file of the business, or of one customer. Its bytes are in `file_slices`. */
export const StoredFile = defineEntity({
  name: 'StoredFile',
  tableName: 'files',
  properties: (p) => ({
    ...tenantRow,
    name: p.text(),
    /** Once it is kept, one of those that `typeOf` gives, and so safe to serve. */
    mimeType: p.text(),
    size: p.integer(),
    status: p.text().$type<FileStatus>(),
    /** What a model is told of it. */
    description: p.text().nullable(),
    /** The customer who sent it, or for whom staff uploaded it. It reaches nobody else, and is erased with them. */
    contactId: p.uuid().nullable(),
    conversationId: p.uuid().nullable(),
    messageId: p.uuid().nullable(),
    /** Who uploaded it ahead of a customer's message, and so may attach it: a web visitor, or the run API. */
    uploader: p.text().nullable(),
    transcript: p.text().nullable(),
    /** Why it is lost, or has no transcript. */
    problem: p.json<Problem>().nullable(),
  }),
});
export type StoredFile = InferEntity<typeof StoredFile>;

/** A filter for the files that belong to the business, and to no customer. */
export const OF_BUSINESS = { contactId: null, uploader: null } as const;
