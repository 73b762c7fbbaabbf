import { defineEntity, type InferEntity } from '@mikro-orm/postgresql';
import { tenantRow, updatedAt } from '../../platform/columns.js';
import type { Access, Field, Source } from './entity-input.js';

/** A kind of record that a business has defined, such as patients or products, with its fields. */
export const Entity = defineEntity({
  name: 'Entity',
  tableName: 'entities',
  properties: (p) => ({
    ...tenantRow,
    /** It ends the names of the entity's tools, and never changes. */
    slug: p.text(),
    name: p.text(),
    description: p.text().nullable(),
    access: p.text().$type<Access>(),
    customersMayWrite: p.boolean(),
    source: p.text().$type<Source>(),
    fields: p.json<Field[]>(),
    updatedAt,
  }),
});
export type Entity = InferEntity<typeof Entity>;
