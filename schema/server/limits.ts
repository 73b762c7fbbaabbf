import {
  type DocumentNode,
  type ExecutionArgs,
  type FieldNode,
  type GraphQLField,
  type GraphQLNamedType,
  getNamedType,
  getNullableType,
  getOperationAST,
  isListType,
  isObjectType,
  Kind,
  parse,
  SchemaMetaFieldDef,
  type SelectionSetNode,
  type Source,
  TypeMetaFieldDef,
  valueFromASTUntyped,
  visit,
} from 'graphql';
import { messageOf, TurnoError } from '../../src/platform/errors.js';
import { DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE } from '../../src/platform/page.js';

const MAX_TOKENS = 30_000;
/** Validation compares selections in pairs, so their number is limited before it runs. */
const MAX_SELECTIONS = 500;
const MAX_DEPTH = 10;
const MAX_COST = 50_000;
/** A field at the root is at least one query. */
const ROOT_COST = 1000;
const USUAL_LIST_SIZE = 10;

export function parseWithinLimits(source: string | Source): DocumentNode {
  let document: DocumentNode;
  try {
    document = parse(source, { maxTokens: MAX_TOKENS });
  } catch (error) {
    if (error instanceof RangeError) throw new TurnoError('too_large', 'The query is nested too deeply.');
    if (!messageOf(error).includes(`${MAX_TOKENS} tokens`)) throw error;
    throw new TurnoError(
      'too_large',
      `The query has over ${MAX_TOKENS} tokens. Pass large input as variables.`,
    );
  }
  let selections = 0;
  visit(document, {
    SelectionSet(set) {
      selections += set.selections.length;
    },
  });
  if (selections > MAX_SELECTIONS)
    throw new TurnoError('too_large', `The query selects over ${MAX_SELECTIONS} fields.`);
  return document;
}

/**
 * Refuses a valid operation that is too deep, or could return too much. A field costs 1, times the size of the
 * lists around it. The walk stops at the limit, so fragments that multiply each other cannot make it long.
 */
export function checkCost({ schema, document, operationName, variableValues }: ExecutionArgs): void {
  const operation = getOperationAST(document, operationName);
  const root = operation && schema.getRootType(operation.operation);
  if (!operation || !root) return;
  const fragments = new Map(
    document.definitions.flatMap((node) =>
      node.kind === Kind.FRAGMENT_DEFINITION ? [[node.name.value, node]] : [],
    ),
  );
  const defaults = (operation.variableDefinitions ?? []).map(({ variable, defaultValue }) => [
    variable.name.value,
    defaultValue && valueFromASTUntyped(defaultValue),
  ]);
  const variables = { ...Object.fromEntries(defaults), ...variableValues };
  let cost = 0;

  const pageSizeOf = (node: FieldNode): number => {
    const first = node.arguments?.find(({ name }) => name.value === 'first');
    const size = Number(first && valueFromASTUntyped(first.value, variables));
    return size >= 1 ? Math.min(size, MAX_PAGE_SIZE) : DEFAULT_PAGE_SIZE;
  };

  const walk = (
    set: SelectionSetNode,
    type: GraphQLNamedType,
    depth: number,
    times: number,
    pageSize: number,
  ): void => {
    for (const node of set.selections) {
      const field = node.kind === Kind.FIELD ? fieldOf(type, node.name.value) : undefined;
      cost += times * Number(field?.extensions.cost ?? (field && depth === 1 ? ROOT_COST : 1));
      if (cost > MAX_COST) {
        throw new TurnoError(
          'too_large',
          `The query costs over ${MAX_COST}. Ask for smaller pages or fewer fields.`,
        );
      }
      if (node.kind !== Kind.FIELD) {
        const fragment = node.kind === Kind.FRAGMENT_SPREAD ? fragments.get(node.name.value) : node;
        if (fragment) walk(fragment.selectionSet, type, depth, times, pageSize);
        continue;
      }
      // The usual introspection query is deep, and the validator already limits how it nests.
      const introspecting = type.name.startsWith('__');
      if (depth > MAX_DEPTH && !introspecting) {
        throw new TurnoError('too_large', `The query is more than ${MAX_DEPTH} levels deep.`);
      }
      if (!field || !node.selectionSet) continue;
      const listSize = field.extensions.paged
        ? pageSize
        : Number(field.extensions.size ?? (introspecting ? 5 : USUAL_LIST_SIZE));
      const size = isListType(getNullableType(field.type)) ? listSize : 1;
      walk(node.selectionSet, getNamedType(field.type), depth + 1, times * size, pageSizeOf(node));
    }
  };
  walk(operation.selectionSet, root, 1, 1, DEFAULT_PAGE_SIZE);
}

function fieldOf(type: GraphQLNamedType, name: string): GraphQLField<unknown, unknown> | undefined {
  if (name === '__schema') return SchemaMetaFieldDef;
  if (name === '__type') return TypeMetaFieldDef;
  return isObjectType(type) ? type.getFields()[name] : undefined;
}
