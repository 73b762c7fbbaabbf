import type { Entity as EntityRow } from '../../src/features/records/entities.js';
import type {
  Access,
  entityPatch,
  Field,
  FieldType as FieldTypeName,
  Source,
} from '../../src/features/records/entity-input.js';
import type { Input } from '../../src/platform/input.js';
import { builder, enumOf, snakeKeys } from '../builder.js';
import { connectionOf, pageArgs } from '../connection.js';

const FieldType = enumOf<FieldTypeName>('FieldType', 'What a field holds.', {
  text: 'Text of up to 20,000 characters.',
  number: 'A number.',
  boolean: 'True or false.',
  date: 'A day, such as 2027-03-20.',
  datetime: 'A moment, such as 2027-03-20T10:00:00-06:00. It is kept in UTC.',
  email: 'An email address.',
  phone: 'A phone number. Its digits alone are compared.',
  select: "One of the field's options.",
  relation: "The id of a record of the field's entity.",
  file: "A file's id. It can be set by the name of one of the business's files.",
});

const EntityAccess = enumOf<Access>('EntityAccess', 'Which records a customer reaches through an agent.', {
  customer: 'Only those that belong to them.',
  shared: 'All, as in a catalogue.',
});

const EntitySource = enumOf<Source>('EntitySource', "Where an entity's records are kept.", {
  records: 'With the entity.',
  bookings: 'They are the bookings. The entity is a read-only view, with fixed fields and customer access.',
});

const FIELD = {
  key: 'Its name in data, filters and tools: ASCII letters, digits and _.',
  type: 'What it holds.',
  label: 'What people call it. A CSV header may use it.',
  description: 'What it is for. Models read this.',
  required: 'Whether every record must have a value.',
  unique: 'Whether no two records may have the same value, apart from case and accents.',
  staffOnly: "Whether a customer's turn can only read it, as with an order's status.",
  default: 'The value of a new record that is given none.',
  options: 'The choices of a select.',
  entity: 'The entity that a relation points to.',
};

const ABOUT = {
  name: 'What it is called.',
  slug: "The end of its tools' names, as in query_work_orders. It never changes.",
  description: 'What it holds. Models read this.',
  access: 'Which records a customer reaches.',
  customersMayWrite: 'For a shared entity: whether customers may create records and change any of them.',
  source: 'Where its records are kept.',
  fields: 'Its fields, in order.',
};

const EntityField = builder.objectRef<Field>('EntityField').implement({
  description: 'One field of an entity.',
  fields: (t) => ({
    key: t.exposeString('key', { description: FIELD.key }),
    type: t.expose('type', { type: FieldType, description: FIELD.type }),
    label: t.exposeString('label', { nullable: true, description: FIELD.label }),
    description: t.exposeString('description', { nullable: true, description: FIELD.description }),
    required: t.exposeBoolean('required', { description: FIELD.required }),
    unique: t.exposeBoolean('unique', { description: FIELD.unique }),
    staffOnly: t.exposeBoolean('staff_only', { description: FIELD.staffOnly }),
    default: t.expose('default', { type: 'JSON', nullable: true, description: FIELD.default }),
    options: t.exposeStringList('options', { nullable: true, description: FIELD.options }),
    entity: t.exposeID('entity', { nullable: true, description: `${FIELD.entity} Its slug.` }),
  }),
});

export const Entity = builder.objectRef<EntityRow>('Entity').implement({
  description: 'A kind of record, such as patients or products.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'It never changes.' }),
    name: t.exposeString('name', { description: ABOUT.name }),
    slug: t.exposeString('slug', { description: ABOUT.slug }),
    description: t.exposeString('description', { nullable: true, description: ABOUT.description }),
    access: t.expose('access', { type: EntityAccess, description: ABOUT.access }),
    customersMayWrite: t.exposeBoolean('customersMayWrite', { description: ABOUT.customersMayWrite }),
    source: t.expose('source', { type: EntitySource, description: ABOUT.source }),
    fields: t.expose('fields', { type: [EntityField], description: ABOUT.fields }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was defined.' }),
    updatedAt: t.expose('updatedAt', { type: 'DateTime', description: 'When it was last changed.' }),
  }),
});

const EntityConnection = connectionOf(Entity);

const OptionRenameInput = builder.inputType('OptionRenameInput', {
  description: 'The option that the records with another one get.',
  fields: (t) => ({
    from: t.string({ required: true, description: 'One of the stored options.' }),
    to: t.string({ required: true, description: 'One of the new options.' }),
  }),
});

const EntityFieldInput = builder.inputType('EntityFieldInput', {
  description: 'One field of an entity.',
  fields: (t) => ({
    key: t.string({ required: true, description: FIELD.key }),
    type: t.field({ type: FieldType, required: true, description: FIELD.type }),
    label: t.string({ description: FIELD.label }),
    description: t.string({ description: FIELD.description }),
    required: t.boolean({ description: FIELD.required }),
    unique: t.boolean({ description: FIELD.unique }),
    staffOnly: t.boolean({ description: FIELD.staffOnly }),
    default: t.field({ type: 'JSON', description: FIELD.default }),
    options: t.stringList({ description: FIELD.options }),
    entity: t.id({ description: `${FIELD.entity} Its id, slug or name.` }),
    renamedFrom: t.string({ description: 'In updateEntity: the key that it had, whose values it keeps.' }),
    renamedOptions: t.field({
      type: [OptionRenameInput],
      description: 'In updateEntity: options to rename or merge.',
    }),
  }),
});

const EntityInput = builder.inputType('EntityInput', {
  description: 'A new entity.',
  fields: (t) => ({
    name: t.string({ required: true, description: ABOUT.name }),
    slug: t.string({ description: `${ABOUT.slug} Made from the name if left out.` }),
    description: t.string({ description: ABOUT.description }),
    access: t.field({ type: EntityAccess, required: true, description: ABOUT.access }),
    customersMayWrite: t.boolean({ description: ABOUT.customersMayWrite }),
    source: t.field({ type: EntitySource, description: `${ABOUT.source} RECORDS if left out.` }),
    fields: t.field({
      type: [EntityFieldInput],
      description: `${ABOUT.fields} A view of the bookings takes none.`,
    }),
  }),
});

export const EntityPatch = builder.inputType('EntityPatch', {
  description: 'Changes to an entity. What is left out stays.',
  fields: (t) => ({
    name: t.string({ description: ABOUT.name }),
    description: t.string({ description: ABOUT.description }),
    access: t.field({ type: EntityAccess, description: ABOUT.access }),
    customersMayWrite: t.boolean({ description: ABOUT.customersMayWrite }),
    fields: t.field({ type: [EntityFieldInput], description: 'All its fields from now on, in order.' }),
    dropFields: t.stringList({ description: 'The keys of fields to delete together with their values.' }),
    alterValues: t.boolean({
      description: 'Go on although a new type alters values, as 08001 becomes 8001.',
    }),
    clearUnfit: t.boolean({ description: 'Delete the values that do not fit their new field.' }),
  }),
});

export const patchOf = (input: typeof EntityPatch.$inferInput): Input<typeof entityPatch> => ({
  ...snakeKeys(input),
  fields: input.fields?.map(snakeKeys),
});

export const entityArg = {
  type: 'ID',
  required: true,
  description: "The entity's id, slug or name.",
} as const;

builder.queryFields((t) => ({
  entity: t.field({
    type: Entity,
    nullable: true,
    description: 'One entity.',
    args: { entity: t.arg(entityArg) },
    resolve: (_, { entity }, { use, caller }) => use.entities.get(caller, entity),
  }),
  entities: t.field({
    type: EntityConnection,
    description: "The tenant's entities.",
    args: pageArgs,
    resolve: (_, page, { use, caller }) => use.entities.list(caller, page),
  }),
}));

builder.mutationFields((t) => ({
  defineEntity: t.field({
    type: Entity,
    description: "Defines an entity. An agent gets tools for it through the agent's toolsScope.",
    args: { input: t.arg({ type: EntityInput, required: true, description: 'The entity.' }) },
    resolve: (_, { input }, { use, caller }) =>
      use.entities.define(caller, { ...snakeKeys(input), fields: input.fields?.map(snakeKeys) }),
  }),
  updateEntity: t.field({
    type: Entity,
    description:
      'Changes an entity and converts its records. It is refused if a value would be lost or altered unasked.',
    args: {
      entity: t.arg(entityArg),
      input: t.arg({ type: EntityPatch, required: true, description: 'The changes.' }),
    },
    resolve: (_, { entity, input }, { use, caller }) => use.entities.update(caller, entity, patchOf(input)),
  }),
  deleteEntity: t.id({
    description:
      'Deletes an entity that no agent and no relation names, with its business rules, and returns its id.',
    args: {
      entity: t.arg(entityArg),
      deleteRecords: t.arg.boolean({
        description: 'Must be true if it has records. Bookings are never deleted.',
      }),
    },
    resolve: async (_, { entity, ...rest }, { use, caller }) =>
      (await use.entities.delete(caller, entity, snakeKeys(rest))).id,
  }),
}));
