import pg from 'pg';
import { createDatabase } from '../postgres.mjs';

const QUERIES = {
  all: "plainto_tsquery('spanish', $1)",
  any: "replace(plainto_tsquery('spanish', $1)::text, ' & ', ' | ')::tsquery",
};

/** PostgreSQL's own full-text search, with stored vectors and a GIN index, asked directly and not over HTTP. */
export async function startPeer(scope, texts) {
  const client = new pg.Client({ connectionString: await createDatabase(scope) });
  await client.connect();
  scope.defer(() => client.end());
  await client.query(
    `create table texts as select position::int - 1 as id, content, to_tsvector('spanish', content) as words
     from unnest($1::text[]) with ordinality as given (content, position)`,
    [texts],
  );
  await client.query('create index on texts using gin (words)');
  await client.query('vacuum analyze texts');

  /** `words` says whether a text must have `all` of the query's words, or `any`. */
  return async (words, query) => {
    const { rows } = await client.query(
      `with asked as materialized (select ${QUERIES[words]} as query)
       select id, content from texts, asked where words @@ query order by ts_rank(words, query) desc limit 5`,
      [query],
    );
    return rows;
  };
}
