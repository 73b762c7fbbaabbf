import type { EntityManager } from '@mikro-orm/postgresql';
import { Agent, PromptTemplate } from '../../../core/agents/entities.js';
import { fieldsOf, textsIn } from '../../../engine/template.js';
import { invalidInput, TurnoError } from '../../../platform/errors.js';
import { byIdOrSlug } from '../../../platform/slug.js';
import { type Issue, issueAt } from '../../../sdk/problem.js';
import { readOnlyReason } from '../bookings-view.js';
import type { Entity } from '../entities.js';
import { comparableFields, filtersSql } from '../filters.js';
import { SqlParameters } from '../sql.js';
import { isBlank, readValue, tryRead, unknownField } from '../values.js';
import { BusinessRule } from './entities.js';
import { type MessageAction, textsOf } from './message-action.js';
import type { Action } from './rule-input.js';

type Parts = Pick<BusinessRule, 'events' | 'watch' | 'conditions' | 'actions'>;

function placeholderIssues({ fields }: Entity, template: string, path: string): Issue[] {
  const known = comparableFields(fields);
  return fieldsOf(template)
    .filter((name) => !known.some(({ key }) => key === name))
    .slice(0, 10)
    .map((name) => unknownField(path, known, `{{${name}}}`));
}

function messageIssues(entity: Entity, action: MessageAction, path: string): Issue[] {
  if (!action.text && !action.template) return [issueAt(`${path}.text`, 'required', 'is required')];
  return textsOf(action).flatMap((text, index) =>
    placeholderIssues(
      entity,
      text,
      index === 0 ? `${path}.text` : `${path}.template.parameters[${index - 1}]`,
    ),
  );
}

async function actionIssues(
  em: EntityManager,
  entity: Entity,
  action: Action,
  path: string,
): Promise<Issue[]> {
  if (action.type === 'send_message') return messageIssues(entity, action, path);
  const inArguments = textsIn(action.type === 'tool' && action.arguments).flatMap((text) =>
    placeholderIssues(entity, text, `${path}.arguments`),
  );
  if (action.field === undefined) return inArguments;
  const field = entity.fields.find(({ key }) => key === action.field);
  if (!field) return [unknownField(`${path}.field`, entity.fields, `"${action.field}"`)];
  switch (action.type) {
    case 'tool':
      return field.type === 'relation'
        ? [issueAt(`${path}.field`, 'cannot_fill_relation', 'a tool cannot fill a relation')]
        : inArguments;
    case 'ai_call': {
      // A customer's text steers the model, which must not be able to point at anyone's record.
      if (field.type === 'relation')
        return [issueAt(`${path}.field`, 'cannot_fill_relation', 'a model cannot fill a relation')];
      const at = `${path}.prompt_template`;
      const template = await em.findOne(PromptTemplate, {
        tenantId: entity.tenantId,
        slug: action.prompt_template,
      });
      if (!template) return [issueAt(at, 'no_such_template', 'names no prompt template; create it first')];
      return placeholderIssues(entity, template.prompt, at);
    }
    case 'set_field': {
      const { value } = action;
      const at = `${path}.value`;
      if (isBlank(value))
        return field.required
          ? [issueAt(at, 'clears_required_field', 'a required field cannot be cleared')]
          : [];
      if (fieldsOf(String(value)).length > 0) return placeholderIssues(entity, String(value), at);
      const issues: Issue[] = [];
      tryRead(issues, at, value, () => readValue(field, value, {}));
      return issues;
    }
  }
}

/** A booking has events that a record lacks, and no field that a rule could watch or write. */
function sourceIssues(entity: Entity, { events, watch, actions }: Parts): Issue[] {
  if (entity.source === 'records') {
    const only = events.some((event) => event !== 'create' && event !== 'update');
    return only
      ? [issueAt('events', 'booking_event', 'only a view of the bookings is moved, confirmed or cancelled')]
      : [];
  }
  const writing = actions.flatMap((action, index) =>
    'field' in action && action.field ? [`actions[${index}].field`] : [],
  );
  return [
    ...(watch.length > 0
      ? [issueAt('watch', 'watches_booking', 'a view of the bookings is followed by its events')]
      : []),
    ...writing.map((path) => ({ path, ...readOnlyReason(entity) })),
  ];
}

/** What keeps a rule from working on the entity as it is. */
async function ruleIssues(em: EntityManager, entity: Entity, rule: Parts): Promise<Issue[]> {
  const issues = rule.watch.flatMap((name, index) =>
    entity.fields.some(({ key }) => key === name)
      ? []
      : [unknownField(`watch[${index}]`, entity.fields, `"${name}"`)],
  );
  issues.push(
    ...sourceIssues(entity, rule),
    ...filtersSql(entity.fields, rule.conditions, new SqlParameters(), { path: 'conditions' }).issues,
  );
  for (const [index, action] of rule.actions.entries()) {
    issues.push(...(await actionIssues(em, entity, action, `actions[${index}]`)));
  }
  return issues;
}

/** Refuses to save a rule that would not work on its entity, or that calls a tool which is not installed. */
export async function checkRule(
  em: EntityManager,
  entity: Entity,
  rule: Parts,
  installed: string[],
): Promise<void> {
  const issues = await ruleIssues(em, entity, rule);
  // Not in `ruleIssues`, since an uninstalled tool or a deleted agent is no reason to refuse a change of the entity.
  for (const [index, action] of rule.actions.entries()) {
    const agent = action.type === 'send_message' && action.agent;
    if (agent && (await em.count(Agent, { tenantId: entity.tenantId, ...byIdOrSlug(agent) })) === 0)
      issues.push(issueAt(`actions[${index}].agent`, 'no_such_agent', 'names no agent'));
    if (action.type !== 'tool' || installed.includes(action.tool)) continue;
    issues.push(
      issueAt(
        `actions[${index}].tool`,
        'no_such_integration_tool',
        'names no tool of an installed integration, and no HTTP tool',
      ),
    );
  }
  if (issues.length > 0) throw invalidInput(issues);
}

/** Refuses a change of an entity's fields that breaks an enabled rule. Others are checked when they are switched on. */
export async function refuseIfRulesBreak(em: EntityManager, entity: Entity): Promise<void> {
  const where = { tenantId: entity.tenantId, entityId: entity.id, enabled: true };
  for (const rule of await em.find(BusinessRule, where)) {
    const [issue] = await ruleIssues(em, entity, rule);
    if (!issue) continue;
    const message = `The business rule "${rule.name}" would not work (${issue.path}: ${issue.message}). Change it or switch it off first.`;

    throw new TurnoError('conflict', {
      code: 'breaks_business_rule',
      params: { rule: rule.name, cause: issue.code },
      message,
    });
  }
}
