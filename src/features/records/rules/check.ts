import type { EntityManager } from '@mikro-orm/postgresql';
import { PromptTemplate } from '../../../core/agents/entities.js';
import { fieldsOf } from '../../../engine/template.js';
import { type Issue, TurnoError } from '../../../platform/errors.js';
import type { Entity } from '../entities.js';
import { comparableFields, filtersSql } from '../filters.js';
import { Parameters } from '../sql.js';
import { isBlank, noting, readValue, unknownField } from '../values.js';
import { BusinessRule } from './entities.js';
import type { Action } from './rule-input.js';
import { textsIn } from './tool-action.js';

type Parts = Pick<BusinessRule, 'watch' | 'conditions' | 'actions'>;

function placeholderIssues({ fields }: Entity, template: string, path: string): Issue[] {
  const known = comparableFields(fields);
  return fieldsOf(template)
    .filter((name) => !known.some(({ key }) => key === name))
    .slice(0, 10)
    .map((name) => ({ path, message: `{{${name}}} ${unknownField(known)}` }));
}

async function actionIssues(
  em: EntityManager,
  entity: Entity,
  action: Action,
  path: string,
): Promise<Issue[]> {
  const inArguments = textsIn(action.type === 'tool' && action.arguments).flatMap((text) =>
    placeholderIssues(entity, text, `${path}.arguments`),
  );
  if (action.field === undefined) return inArguments;
  const field = entity.fields.find(({ key }) => key === action.field);
  if (!field) return [{ path: `${path}.field`, message: `"${action.field}" ${unknownField(entity.fields)}` }];
  switch (action.type) {
    case 'tool':
      return field.type === 'relation'
        ? [{ path: `${path}.field`, message: 'a tool cannot fill a relation' }]
        : inArguments;
    case 'ai_call': {
      // A customer's text steers the model, which must not be able to point at anyone's record.
      if (field.type === 'relation')
        return [{ path: `${path}.field`, message: 'a model cannot fill a relation' }];
      const at = `${path}.prompt_template`;
      const template = await em.findOne(PromptTemplate, {
        tenantId: entity.tenantId,
        slug: action.prompt_template,
      });
      if (!template) return [{ path: at, message: 'names no prompt template; create it first' }];
      return placeholderIssues(entity, template.prompt, at);
    }
    case 'set_field': {
      const { value } = action;
      const at = `${path}.value`;
      if (isBlank(value))
        return field.required ? [{ path: at, message: 'a required field cannot be cleared' }] : [];
      if (fieldsOf(String(value)).length > 0) return placeholderIssues(entity, String(value), at);
      const issues: Issue[] = [];
      noting(issues, at, value, () => readValue(field, value, {}));
      return issues;
    }
  }
}

/** What keeps a rule from working on the entity as it is. */
export async function ruleIssues(em: EntityManager, entity: Entity, rule: Parts): Promise<Issue[]> {
  const issues = rule.watch.flatMap((name, index) =>
    entity.fields.some(({ key }) => key === name)
      ? []
      : [{ path: `watch[${index}]`, message: `"${name}" ${unknownField(entity.fields)}` }],
  );
  try {
    filtersSql(entity.fields, rule.conditions, new Parameters(), { path: 'conditions' });
  } catch (error) {
    if (!(error instanceof TurnoError)) throw error;
    issues.push(...error.issues);
  }
  for (const [index, action] of rule.actions.entries()) {
    issues.push(...(await actionIssues(em, entity, action, `actions[${index}]`)));
  }
  return issues;
}

/** Apart from `ruleIssues`, since an uninstalled tool is no reason to refuse a change of the entity. */
export function toolIssues({ actions }: Parts, installed: string[]): Issue[] {
  return actions.flatMap((action, index) =>
    action.type === 'tool' && !installed.includes(action.tool)
      ? [{ path: `actions[${index}].tool`, message: 'names no tool of an installed integration' }]
      : [],
  );
}

/** A rule that is switched off is checked when it is switched on again. */
export async function refuseIfRulesBreak(em: EntityManager, entity: Entity): Promise<void> {
  for (const rule of await em.find(BusinessRule, {
    tenantId: entity.tenantId,
    entityId: entity.id,
    enabled: true,
  })) {
    const [issue] = await ruleIssues(em, entity, rule);
    if (!issue) continue;
    throw new TurnoError(
      'conflict',
      `The business rule "${rule.name}" would not work (${issue.path}: ${issue.message}). Change it or switch it off first.`,
    );
  }
}
