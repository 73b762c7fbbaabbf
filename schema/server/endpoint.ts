import { createYoga, type Plugin } from 'graphql-yoga';
import type { Log } from '../../src/platform/log.js';
import type { GraphqlEndpoint } from '../../src/rest/server.js';
import type { Caller } from '../../src/tenants/caller.js';
import type { UseCases } from '../../src/use-cases.js';
import { schema } from '../schema.js';
import { shownError } from './errors.js';
import { EXAMPLES } from './examples.js';
import { checkCost, parseWithinLimits } from './limits.js';
import { checkVariables } from './variables.js';

export function graphqlEndpoint(use: UseCases, log: Log): GraphqlEndpoint {
  const rules: Plugin = {
    onParse: ({ setParseFn }) => setParseFn(parseWithinLimits),
    onExecute({ args }) {
      checkVariables(args);
      checkCost(args);
    },
    onResultProcess({ result, setResult }) {
      if ('errors' in result && result.errors) {
        setResult({ ...result, errors: result.errors.map((error) => shownError(error, log)) });
      }
    },
  };
  const yoga = createYoga<{ caller: Caller }>({
    schema,
    context: { use },
    plugins: [rules],
    // `shownError` masks. Yoga's own log would print queries, with the secrets in them.
    maskedErrors: false,
    logging: false,
    // Its cache would keep every query's text, inline secrets too.
    parserAndValidationCache: false,
    graphiql: false,
    landingPage: false,
    cors: false,
    multipart: false,
  });

  return {
    async execute({ method, url, accept = 'application/json', body }, caller) {
      const headers = { accept, 'content-type': 'application/json' };
      const address = `http://turno/graphql${new URL(url, 'http://turno').search}`;
      return yoga.fetch(
        address,
        { method, headers, body: body && new TextDecoder().decode(body) },
        { caller },
      );
    },
    async playground() {
      // Several megabytes, so it is loaded only when someone opens the page.
      const { renderGraphiQL } = await import('@graphql-yoga/render-graphiql');
      return renderGraphiQL({
        title: 'Turno',
        defaultQuery: EXAMPLES,
        defaultHeaders: JSON.stringify({ Authorization: 'Bearer PASTE_YOUR_TOKEN' }, null, 2),
        defaultEditorToolsVisibility: 'headers',
      });
    },
  };
}
