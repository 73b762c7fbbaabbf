import { defineEntity } from '@mikro-orm/postgresql';
import { v7 as uuid } from 'uuid';

const p = defineEntity.properties;

/** The columns of every row that can be listed. */
export const listedRow = {
  id: p
    .uuid()
    .primary()
    .onCreate((row) => row.id ?? uuid()),
  createdAt: p.datetime().onCreate(() => new Date()),
};

/** The columns of a listed row that belongs to a tenant. */
export const tenantRow = { ...listedRow, tenantId: p.uuid() };

/** The column that holds when a row was last changed. */
export const updatedAt = p
  .datetime()
  .onCreate(() => new Date())
  .onUpdate(() => new Date());
