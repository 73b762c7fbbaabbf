import { z } from 'zod';
import { type Applying, fieldsOf, type SetupPart, setupPart } from '../../core/setup/part.js';
import type { Database } from '../../platform/database.js';
import { invalidField } from '../../platform/errors.js';
import { problem } from '../../sdk/problem.js';
import type { ValueChange } from './convert-records.js';
import { entitiesOf, requireEntity, slugOf } from './definitions.js';
import { Entity } from './entities.js';
import type { Entities } from './entity-admin.js';
import { type EntityPatch, entityInput, entityPatch, type Field } from './entity-input.js';
import type { BusinessRules } from './rules/business-rules.js';
import { BusinessRule } from './rules/entities.js';
import { ruleInput } from './rules/rule-input.js';

interface UseCases {
  entities: Entities;
  businessRules: BusinessRules;
}
type FileField = NonNullable<EntityPatch['fields']>[number];

const entitySchema = z.strictObject({
  slug: entityInput.shape.slug.unwrap().unwrap(),
  ...entityInput.omit({ slug: true }).shape,
  fields: entityPatch.shape.fields,
});
const ruleSchema = z.strictObject({
  entity: ruleInput.shape.entity,
  ...ruleInput.omit({ entity: true }).shape,
});

/** Entities and business rules as files. Records are data, and are in none. */
export function recordParts(database: Database, use: UseCases): SetupPart[] {
  return [entitiesPart(database, use), rulesPart(database, use)];
}

function entitiesPart(database: Database, { entities, businessRules }: UseCases): SetupPart {
  /** A rule and the fields that it uses may change together, so the rules are off until the last step checks them. */
  const pauseRules = async ({ tenantId, id: entityId }: Entity, applying: Applying): Promise<void> => {
    for (const { id, name } of await database
      .em()
      .find(BusinessRule, { tenantId, entityId, enabled: true })) {
      await businessRules.update(applying.caller, id, { enabled: false });
      applying.lastSteps.set(id, {
        about: `business_rules/${name}`,
        run: () => businessRules.update(applying.caller, id, { enabled: true }),
      });
    }
  };

  return setupPart({
    kind: 'entities',
    layout: 'folder',
    schema: entitySchema,
    nameOf: ({ slug }) => slug,
    read: async ({ tenantId }) =>
      (await entitiesOf(database.em(), tenantId)).map((row) => ({
        id: row.id,
        data: { ...fieldsOf(entitySchema, row), fields: row.source === 'records' ? row.fields : undefined },
      })),
    outline: (data) => ({
      ...data,
      fields: data.fields?.map(({ entity, ...field }) =>
        field.type === 'relation' ? { ...field, type: 'text' as const } : field,
      ),
    }),

    async save({ slug, source, fields: written, ...rest }, applying) {
      const { caller } = applying;
      const entity = await database.em().findOne(Entity, { tenantId: caller.tenantId, slug });
      const fields = written?.map((field) => withPendingRenames(field, entity?.fields ?? []));
      if (!entity) return entities.define(caller, { slug, source, fields, ...rest });
      if ((source ?? 'records') !== entity.source)
        throw invalidField('source', 'setup_fixed_source', 'cannot be changed; use another slug');

      const patch = {
        ...rest,
        description: rest.description ?? null,
        customers_may_write: rest.customers_may_write ?? false,
      };
      if (entity.source === 'bookings') return entities.update(caller, slug, { ...patch, fields });
      const kept = fields?.map(({ key, renamed_from: former }) => former ?? key);
      const dropped = entity.fields.map(({ key }) => key).filter((key) => !kept?.includes(key));
      const change = { ...patch, fields: fields ?? [], drop_fields: dropped, alter_values: true };
      await pauseRules(entity, applying);
      for (const values of await entities.preview(caller, slug, change)) tellOf(values, applying);
      return entities.update(caller, slug, change);
    },

    async losses({ tenantId }, id) {
      const [{ records = 0 } = {}] = await database.query<{ records: number }>(
        'select count(*)::int as records from records where tenant_id = $1 and entity_id = $2',
        [tenantId, id],
      );
      return [problem('setup_entity_losses', 'Its records ({count}) go with it.', { count: records })];
    },
    remove: ({ id }, { caller }) => entities.delete(caller, id, { delete_records: true }),
  });
}

/** A field without the renames that have already happened, so that a file which has them can be applied again. */
function withPendingRenames(
  { renamed_from: former, renamed_options, ...field }: FileField,
  stored: Field[],
): FileField {
  const named = (key: unknown): Field | undefined => stored.find((one) => one.key === key);
  const from = named(field.key) ? undefined : named(former);
  const options = (from ?? named(field.key))?.options;
  const renames = renamed_options?.filter(
    (one) => options?.includes(one.from) && !field.options?.includes(one.from),
  );
  return { ...field, renamed_from: from?.key, renamed_options: renames?.length ? renames : undefined };
}

/** Values that do not fit at all are left to the update, which refuses and names their records. */
function tellOf({ field, kind, count, examples: [example] }: ValueChange, { tell }: Applying): void {
  const [before, after] = [JSON.stringify(example?.before), JSON.stringify(example?.after)];
  if (kind === 'dropped') {
    const text =
      'Deletes the values of "{field}" ({count}). To rename the field, give the new one "renamed_from".';
    tell(problem('setup_values_dropped', text, { field, count }), 'delete_values');
  } else if (kind !== 'refused') {
    const text = 'Changes the values of "{field}" ({count}), such as {before} to {after}.';
    const effect = problem('setup_values_changed', text, { field, count, before, after });
    tell(effect, kind === 'renamed' ? undefined : 'convert_values');
  }
}

function rulesPart(database: Database, { businessRules }: UseCases): SetupPart {
  return setupPart({
    kind: 'business_rules',
    layout: 'list',
    schema: ruleSchema,
    nameOf: ({ entity, name }) => `${slugOf(entity)}/${name}`,
    repeatsNames: true,
    namesOthers: true,
    read: async ({ tenantId }) =>
      (await database.em().find(BusinessRule, { tenantId }, { orderBy: { id: 'asc' } })).map((row) => ({
        id: row.id,
        data: { ...fieldsOf(ruleSchema, row), entity: row.entityId },
      })),
    follows: ({ entity }) => [`entities/${slugOf(entity)}`],

    async save({ entity, ...data }, { caller, lastSteps }, old) {
      const { slug } = await requireEntity(database.em(), caller.tenantId, entity);
      if (slug !== slugOf(entity))
        throw invalidField('entity', 'setup_spell_slug', 'must be spelled {slug}', { slug });
      const { enabled = true, events = ['create', 'update'], watch = [], conditions = [] } = data;
      const rule = { ...data, enabled, events, watch, conditions };
      if (!old) return businessRules.create(caller, { entity, ...rule });
      lastSteps.delete(old.id);
      return businessRules.update(caller, old.id, rule);
    },
    losses: async () => [problem('setup_rule_losses', 'Its log and its pending actions go with it.')],
    remove({ id }, { caller, lastSteps }) {
      lastSteps.delete(id);
      return businessRules.delete(caller, id);
    },
  });
}
