import type { ObjectRef } from '@pothos/core';
import { DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE, type Page } from '../src/platform/page.js';
import { builder, type Types } from './builder.js';

const PageInfo = builder.objectRef<Page<unknown>>('PageInfo').implement({
  description: 'Where a page stands in its list.',
  fields: (t) => ({
    hasNextPage: t.exposeBoolean('hasNextPage', { description: 'Whether older items follow.' }),
    hasPreviousPage: t.exposeBoolean('hasPreviousPage', {
      description: 'Whether the page was asked for with `after`.',
    }),
    startCursor: t.string({
      description: "The first item's cursor.",
      nullable: true,
      resolve: ({ edges }) => edges[0]?.cursor,
    }),
    endCursor: t.string({
      description: 'Pass it as `after` for the next page.',
      nullable: true,
      resolve: ({ edges }) => edges.at(-1)?.cursor,
    }),
  }),
});

export const pageArgs = builder.args((t) => ({
  first: t.int({ description: `How many, up to ${MAX_PAGE_SIZE}. ${DEFAULT_PAGE_SIZE} if left out.` }),
  after: t.string({ description: 'The cursor to go on from.' }),
}));

export function connectionOf<Row>(node: ObjectRef<Types, Row>): ObjectRef<Types, Page<Row>> {
  // Pothos cannot tell that a generic row is no list. The signature already ties the rows to their type.
  const item = node as ObjectRef<Types, unknown>;
  const Edge = builder.objectRef<Page<Row>['edges'][number]>(`${node.name}Edge`).implement({
    description: `One ${node.name}, with its place in the list.`,
    fields: (t) => ({
      cursor: t.string({ description: 'Its place.', resolve: ({ cursor }) => cursor }),
      node: t.field({ type: item, description: 'The item.', resolve: (edge) => edge.node }),
    }),
  });
  return builder.objectRef<Page<Row>>(`${node.name}Connection`).implement({
    description: `A page of ${node.name} items, newest first.`,
    fields: (t) => ({
      nodes: t.field({
        type: [node],
        description: 'The items.',
        extensions: { paged: true },
        resolve: ({ edges }) => edges.map((edge) => edge.node),
      }),
      edges: t.field({
        type: [Edge],
        description: 'The items, with their cursors.',
        extensions: { paged: true },
        resolve: ({ edges }) => edges,
      }),
      pageInfo: t.field({ type: PageInfo, description: 'Where the page stands.', resolve: (page) => page }),
      totalCount: t.int({
        description: 'How many there are on all pages.',
        extensions: { cost: 1000 },
        resolve: (page) => page.count(),
      }),
    }),
  });
}
