import { z } from 'zod';
import { entityDeletion, entityInput, entityPatch } from '../../../features/records/entity-input.js';
import { filterInput } from '../../../features/records/filters.js';
import { entityJson, recordJson, ruleJson } from '../../../features/records/json.js';
import { recordInput, recordPatch, recordQuery, recordsDeletion } from '../../../features/records/records.js';
import { ruleInput } from '../../../features/records/rules/rule-input.js';
import { importOptions } from '../../../features/records/spreadsheets/options.js';
import { action, pageJson, paging, type Tool } from '../tool.js';
import { id, SCHEDULING_ACTIONS } from './scheduling.js';

const entity = z.string().describe("An entity's id, slug or name.");
const csvFile = {
  takes: { entity, csv: z.string().describe('CSV text whose header names the fields.') },
  passes: importOptions.pick({ key: true, decimal: true, date_order: true, timezone: true, ignore: true })
    .shape,
};

export const dataTool: Tool = {
  name: 'data',
  title: "Keep the business's entities, records, bookable resources and bookings",
  guide:
    'An entity is a table. With access "customer" each customer reaches only their own records, as for patients or orders. With "shared" every customer reads them all, as for products. An agent reaches an entity once its tools_scope names it. A resource is a person or thing that is booked in slots.',
  actions: {
    list_entities: action({
      summary: 'With their fields.',
      takes: paging,
      run: async ({ use, caller }, page) =>
        pageJson('entities', await use.entities.list(caller, page), entityJson),
    }),
    define_entity: action({
      summary: "It needs fields. A select field needs options, and a relation field the other entity's slug.",
      passes: entityInput.shape,
      run: async ({ use, caller }, _own, input) => entityJson(await use.entities.define(caller, input)),
    }),
    update_entity: action({
      summary: 'fields is the whole new list. Name in drop_fields each that goes, with its values.',
      takes: { entity },
      passes: entityPatch.shape,
      run: async ({ use, caller }, { entity }, patch) =>
        entityJson(await use.entities.update(caller, entity, patch)),
    }),
    preview_update_entity: action({
      summary:
        'Counts the values that update_entity would drop, alter or refuse, with examples. Show it to the user first.',
      takes: { entity },
      passes: entityPatch.shape,
      run: async ({ use, caller }, { entity }, patch) => ({
        changes: await use.entities.preview(caller, entity, patch),
      }),
    }),
    delete_entity: action({
      summary: 'Refused while it has records, unless delete_records is true.',
      takes: { entity },
      passes: entityDeletion.shape,
      run: async ({ use, caller }, { entity }, options) => ({
        deleted: (await use.entities.delete(caller, entity, options)).id,
      }),
    }),
    query: action({
      summary: 'Lists records, newest first unless sorted.',
      takes: { entity },
      passes: {
        filters: z.array(filterInput).optional(),
        search: z
          .string()
          .optional()
          .describe("Words that must each be in a text, a number, a date or a related record's name."),
        ...recordQuery.pick({ sort: true, best_first: true, contact: true }).shape,
        ...paging,
      },
      run: async ({ use, caller }, { entity }, query) =>
        pageJson('records', await use.records.list(caller, entity, query), recordJson),
    }),
    get: action({
      summary: 'Reads a record.',
      takes: { entity, id },
      run: async ({ use, caller }, { entity, id }) => recordJson(await use.records.get(caller, entity, id)),
    }),
    create: action({
      summary: 'Adds a record.',
      takes: { entity },
      passes: recordInput.shape,
      run: async ({ use, caller }, { entity }, input) =>
        recordJson(await use.records.create(caller, entity, input)),
    }),
    update: action({
      summary: 'Changes the given fields of a record.',
      takes: { entity, id },
      passes: recordPatch.shape,
      run: async ({ use, caller }, { entity, id }, input) =>
        recordJson(await use.records.update(caller, entity, id, input)),
    }),
    delete: action({
      summary: 'Deletes a record.',
      takes: { entity, id },
      run: async ({ use, caller }, { entity, id }) => ({
        deleted: (await use.records.delete(caller, entity, id)).id,
      }),
    }),
    delete_many: action({
      summary: 'Deletes records by ids, or all that match if their count is given.',
      takes: { entity },
      passes: recordsDeletion.pick({ ids: true, filters: true, search: true, count: true }).shape,
      run: async ({ use, caller }, { entity }, choice) => ({
        deleted: await use.records.deleteMany(caller, entity, choice),
      }),
    }),
    import_csv: action({
      summary: 'Adds many records, or updates them by key. None if a row is at fault.',
      ...csvFile,
      run: ({ use, caller }, { entity, csv }, options) =>
        use.recordImport.run(caller, entity, Buffer.from(csv), options),
    }),
    preview_csv: action({
      summary: 'What import_csv would add, change and refuse. Saves nothing.',
      readOnly: true,
      ...csvFile,
      run: ({ use, caller }, { entity, csv }, options) =>
        use.recordImport.preview(caller, entity, Buffer.from(csv), options),
    }),
    list_business_rules: action({
      summary: 'What happens when a record is written.',
      takes: { entity: entity.optional(), ...paging },
      run: async ({ use, caller }, { entity, ...page }) =>
        pageJson('business_rules', await use.businessRules.list(caller, { entity }, page), ruleJson),
    }),
    create_business_rule: action({
      summary:
        "Its actions set a field to a value or to a model's answer to a prompt template, or call an integration's tool.",
      passes: { ...ruleInput.shape, entity },
      run: async ({ use, caller }, _own, input) => ruleJson(await use.businessRules.create(caller, input)),
    }),
    delete_business_rule: action({
      summary: 'Records stay as they are.',
      takes: { id },
      run: async ({ use, caller }, { id }) => ({ deleted: (await use.businessRules.delete(caller, id)).id }),
    }),
    ...SCHEDULING_ACTIONS,
  },
};
