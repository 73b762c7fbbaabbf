import type { ExecutionArgs, ExecutionResult } from 'graphql';
import { createYoga, isAsyncIterable, type Plugin } from 'graphql-yoga';
import type { Caller } from '../../src/core/access/caller.js';
import { refusal } from '../../src/platform/errors.js';
import type { Log } from '../../src/platform/log.js';
import type { GraphqlEndpoint } from '../../src/surfaces/http/server.js';
import type { UseCases } from '../../src/surfaces/use-cases.js';
import { schema } from '../schema.js';
import { auditMutations } from './audit.js';
import { shownError } from './errors.js';
import { EXAMPLES } from './examples.js';
import { checkCost, parseWithinLimits } from './limits.js';
import { checkVariables } from './variables.js';

auditMutations(schema);

function check({ args }: { args: ExecutionArgs }): void {
  checkVariables(args);
  checkCost(args);
}

/** Yoga would refuse this too, but with no word of why. */
function requireEventStream({ headers }: Request): void {
  if (/text\/event-stream|\*\/\*/.test(headers.get('accept') ?? '')) return;
  throw refusal(
    'invalid_input',
    'needs_event_stream',
    'A subscription needs the header "Accept: text/event-stream".',
  );
}

/** Serves the schema: the playground, and operations within the limits. */
export function graphqlEndpoint(use: UseCases, log: Log): GraphqlEndpoint {
  const mask = (result: ExecutionResult): ExecutionResult =>
    result.errors ? { ...result, errors: result.errors.map((error) => shownError(error, log)) } : result;
  async function* maskStream(results: AsyncIterable<ExecutionResult>): AsyncIterable<ExecutionResult> {
    try {
      for await (const result of results) yield mask(result);
    } catch (error) {
      yield { errors: [shownError(error, log)] };
    }
  }

  const rules: Plugin = {
    onParse: ({ setParseFn }) => setParseFn(parseWithinLimits),
    onExecute: check,
    onSubscribe({ args }) {
      requireEventStream(args.contextValue.request);
      check({ args });
    },
    onResultProcess({ result, setResult }) {
      if (isAsyncIterable(result)) setResult(maskStream(result));
      else if (!Array.isArray(result)) setResult(mask(result));
    },
  };
  const yoga = createYoga<{ caller: Caller; ended: AbortSignal }>({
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
    async execute({ method, url, accept = 'application/json', body }, caller, ended) {
      const headers = { accept, 'content-type': 'application/json' };
      const address = `http://turno/graphql${new URL(url, 'http://turno').search}`;
      return yoga.fetch(
        address,
        { method, headers, body: body && new TextDecoder().decode(body) },
        { caller, ended },
      );
    },
    async playground(withExamples) {
      // Several megabytes, so it is loaded only when someone opens the page.
      const { renderGraphiQL } = await import('@graphql-yoga/render-graphiql');
      const options = {
        title: 'Turno',
        // The page keeps what is being edited in its URL, and this option would replace that.
        query: withExamples ? EXAMPLES : undefined,
        headers: JSON.stringify({ Authorization: 'Bearer <your token>' }, null, 2),
        // The headers hold the token, which would stay in the browser's storage.
        shouldPersistHeaders: false,
        defaultEditorToolsVisibility: 'headers' as const,
      };
      return renderGraphiQL(options);
    },
  };
}
