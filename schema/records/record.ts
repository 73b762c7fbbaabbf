import type { Operator } from '../../src/features/records/filters.js';
import { recordName } from '../../src/features/records/names.js';
import type { EntityRecord, Link } from '../../src/features/records/records.js';
import { completeData } from '../../src/features/records/values.js';
import { builder, enumOf, snakeKeys } from '../builder.js';
import { connectionOf, pageArgs } from '../connection.js';
import { Contact } from '../contact.js';
import { loader } from '../context.js';
import { load } from '../loaders.js';
import { Entity, entityArg } from './entity.js';

export const FilterOperator = enumOf<Operator>(
  'FilterOperator',
  'How a filter compares. Text ignores case and accents.',
  {
    eq: 'Equal. For a moment, a date alone stands for that whole day.',
    neq: 'Different, or with no value.',
    gt: 'Greater, or later.',
    gte: 'At least.',
    lt: 'Less, or earlier.',
    lte: 'At most.',
    in: 'Equal to one of a list.',
    contains: 'The text has the value in it.',
    mentions: 'A word of the text starts like one of the words of the value, which may be a whole question.',
    starts_with: 'The text starts with the value.',
    exists: 'It has a value.',
    not_exists: 'It has no value.',
  },
);

export const FILTER = {
  filter: 'A test on one field of a record.',
  field: "A field's key, or id, created_at or updated_at.",
  op: 'How it is compared.',
  value: 'What it is compared with.',
};

export const RecordFilterInput = builder.inputType('RecordFilterInput', {
  description: FILTER.filter,
  fields: (t) => ({
    field: t.string({ required: true, description: FILTER.field }),
    op: t.field({ type: FilterOperator, required: true, defaultValue: 'eq', description: FILTER.op }),
    value: t.field({ type: 'JSON', description: FILTER.value }),
  }),
});

const SortDirection = enumOf<'asc' | 'desc'>('SortDirection', 'Which end of a list comes first.', {
  asc: 'The least.',
  desc: 'The greatest.',
});

const RecordSortInput = builder.inputType('RecordSortInput', {
  description: 'An order of records. Those with no value come last.',
  fields: (t) => ({
    field: t.string({ required: true, description: FILTER.field }),
    direction: t.field({
      type: SortDirection,
      required: true,
      defaultValue: 'asc',
      description: 'Which end is first.',
    }),
  }),
});

const nameOf = loader(({ use, caller }, links: readonly Link[]) => use.records.names(caller, links));

const RecordType = builder.objectRef<EntityRecord>('Record').implement({
  description: 'One row of an entity.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'It never changes, and is unique within its entity.' }),
    entity: t.expose('entity', { type: Entity, description: 'What kind of record it is.' }),
    data: t.field({
      type: 'JSON',
      description: "Its values by their fields' keys, with null where it has none.",
      resolve: ({ entity, data }) => completeData(entity.fields, data),
    }),
    name: t.string({
      nullable: true,
      description: 'What it is called: its name, or else its first text.',
      resolve: ({ entity, data }) => recordName(entity, data),
    }),
    relatedNames: t.field({
      type: 'JSON',
      description: "The names of the records that it points to, by their fields' keys.",
      resolve: async ({ entity: { fields }, data }, _, context) => {
        const names = fields.flatMap(({ key, entity }) =>
          entity && data[key]
            ? nameOf(context, { entity, id: String(data[key]) }).then((name) => [key, name])
            : [],
        );
        return Object.fromEntries(await Promise.all(names));
      },
    }),
    contact: t.field({
      type: Contact,
      nullable: true,
      description: 'Whose it is. For a shared record, the customer who created it.',
      resolve: ({ contactId }, _, context) => (contactId ? load.contact(context, contactId) : null),
    }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was created.' }),
    updatedAt: t.expose('updatedAt', { type: 'DateTime', description: 'When it was last changed.' }),
  }),
});

const RecordConnection = connectionOf(RecordType);

/** The JSON scalar has no type. The use case checks that it is an object. */
const asValues = (data: unknown): Record<string, unknown> => data as Record<string, unknown>;

const recordArg = { type: 'ID', required: true, description: "The record's id." } as const;

const choiceArgs = builder.args((t) => ({
  filters: t.field({ type: [RecordFilterInput], description: 'Only those for which all of these hold.' }),
  search: t.string({
    description:
      'Only those that have each of these words: in a text, as a number or a date, or in the name of a related record or of the contact.',
  }),
  contact: t.id({ description: "Only this contact's." }),
  timezone: t.string({ description: 'The zone of days and local times. Days are UTC without it.' }),
}));

builder.queryFields((t) => ({
  record: t.field({
    type: RecordType,
    nullable: true,
    description: 'One record.',
    args: { entity: t.arg(entityArg), record: t.arg(recordArg) },
    resolve: (_, { entity, record }, { use, caller }) => use.records.get(caller, entity, record),
  }),
  records: t.field({
    type: RecordConnection,
    description: "An entity's records, whoever they belong to.",
    args: {
      entity: t.arg(entityArg),
      ...choiceArgs,
      sort: t.arg({ type: RecordSortInput, description: 'Newest first if left out.' }),
      bestFirst: t.arg.boolean({ description: 'Without a sort: those that fit the search best come first.' }),
      ...pageArgs,
    },
    resolve: (_, { entity, ...rest }, { use, caller }) => use.records.list(caller, entity, snakeKeys(rest)),
  }),
}));

builder.mutationFields((t) => ({
  createRecord: t.field({
    type: RecordType,
    description: 'Creates a record.',
    args: {
      entity: t.arg(entityArg),
      data: t.arg({ type: 'JSON', required: true, description: "Its values, by their fields' keys." }),
      contact: t.arg.id({
        description: 'Whose it is. With customer access, no customer sees it without one.',
      }),
    },
    resolve: (_, { entity, data, contact }, { use, caller }) =>
      use.records.create(caller, entity, { data: asValues(data), contact }),
  }),
  updateRecord: t.field({
    type: RecordType,
    description: "Changes a record's values.",
    args: {
      entity: t.arg(entityArg),
      record: t.arg(recordArg),
      data: t.arg({ type: 'JSON', required: true, description: 'The values that change. Null clears one.' }),
    },
    resolve: (_, { entity, record, data }, { use, caller }) =>
      use.records.update(caller, entity, record, { data: asValues(data) }),
  }),
  assignRecord: t.field({
    type: RecordType,
    description: 'Gives a record to a contact, who then reaches it through agents.',
    args: {
      entity: t.arg(entityArg),
      record: t.arg(recordArg),
      contact: t.arg.id({ description: "The contact's id. Without it the record is nobody's." }),
    },
    resolve: (_, { entity, record, contact }, { use, caller }) =>
      use.records.assign(caller, entity, record, { contact }),
  }),
  deleteRecord: t.id({
    description: 'Deletes a record that no other points to, and returns its id.',
    args: { entity: t.arg(entityArg), record: t.arg(recordArg) },
    resolve: async (_, { entity, record }, { use, caller }) =>
      (await use.records.delete(caller, entity, record)).id,
  }),
  deleteRecords: t.int({
    description: 'Deletes the chosen records, or none if another points to one, and returns how many went.',
    args: {
      entity: t.arg(entityArg),
      ids: t.arg.idList({ description: 'Only these, up to 1,000.' }),
      ...choiceArgs,
      count: t.arg.int({
        description: 'How many are expected to go; any other number is refused. Required without ids.',
      }),
    },
    resolve: (_, { entity, ...rest }, { use, caller }) => use.records.deleteMany(caller, entity, rest),
  }),
}));
