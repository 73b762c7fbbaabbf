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
import { messageOf, refusal } from '../../src/platform/errors.js';
import { DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE } from '../../src/platform/page.js';

const MAX_TOKENS = 30_000;
/** Validation compares selections in pairs, so their number is limited before it runs. */
const MAX_SELECTIONS = 500;
const MAX_DEPTH = 10;
const MAX_COST = 50_000;
/** A field at the root is at least one query. */
const ROOT_COST = 1000;
const USUAL_LIST_SIZE = 10;

/** Parses a query, and refuses one with too many tokens or fields. */
export function parseWithinLimits(source: string | Source): DocumentNode {
  let document: DocumentNode;
  try {
    document = parse(source, { maxTokens: MAX_TOKENS });
  } catch (error) {
    if (error instanceof RangeError)
      throw refusal('too_large', 'query_too_nested', 'The query is nested too deeply.');
    if (!messageOf(error).includes(`${MAX_TOKENS} tokens`)) throw error;
    throw refusal(
      'too_large',
      'query_too_long',
      'The query has over {most} tokens. Pass large input as variables.',
      { most: MAX_TOKENS },
    );
  }
  let selections = 0;
  visit(document, {
    SelectionSet(set) {
      selections += set.selections.length;
    },
  });
  if (selections > MAX_SELECTIONS)
    throw refusal('too_large', 'query_too_wide', 'The query selects over {most} fields.', {
      most: MAX_SELECTIONS,
    });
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
        throw refusal(
          'too_large',
          'query_too_costly',
          'The query costs over {most}. Ask for smaller pages or fewer fields.',
          { most: MAX_COST },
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
        throw refusal('too_large', 'query_too_deep', 'The query is more than {most} levels deep.', {
          most: MAX_DEPTH,
        });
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
