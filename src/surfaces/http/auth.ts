import type { FastifyInstance, FastifyReply } from 'fastify';
import type { Opened } from '../../features/team/accounts.js';
import { subscriberOf } from '../../features/web-chat/limits.js';
import { refusal } from '../../platform/errors.js';
import type { UseCases } from '../use-cases.js';
import { cookieOf, isFromConsole, setCookie } from './cookie.js';
import { parseJson } from './server.js';

const MAX_BODY_BYTES = 16 * 1024;

interface Call {
  input: unknown;
  /** Empty when there is none. */
  cookie: string;
  address: string;
  /** The slug of the tenant that the tab had open. */
  tenant: string | undefined;
  reply: FastifyReply;
}

/** The console's routes for signing in. They come before there is a caller, so they are not in GraphQL. */
export function registerAuth(server: FastifyInstance, { accounts, joining }: UseCases): void {
  const route = (name: string, handle: (call: Call) => Promise<unknown>): void => {
    server.post<{ Body: Buffer | undefined }>(
      `/auth/${name}`,
      { bodyLimit: MAX_BODY_BYTES },
      async ({ headers, body = Buffer.alloc(0), ip }, reply) => {
        if (!isFromConsole(headers))
          throw refusal(
            'forbidden',
            'not_from_console',
            'Only the console may call this. A program sends a key.',
          );
        reply.header('cache-control', 'no-store');
        const [cookie, tenant] = [cookieOf(headers) ?? '', headers['x-tenant']?.toString()];
        return (
          (await handle({ input: parseJson(body), cookie, address: subscriberOf(ip), tenant, reply })) ?? {}
        );
      },
    );
  };
  const opening = (name: string, open: (call: Call) => Promise<Opened>): void =>
    route(name, async (call) => {
      const opened = await open(call);
      setCookie(call.reply, opened);
      return accounts.standing(opened.cookie, opened.tenant ?? call.tenant);
    });

  route('me', ({ cookie, tenant }) => accounts.standing(cookie, tenant));
  route('link', ({ input }) => joining.purpose(input));
  route('forgot', ({ input, address }) => accounts.forgot(input, address));
  route('name', ({ cookie, input }) => accounts.rename(cookie, input));
  route('sign-out', async ({ cookie, reply }) => {
    await accounts.signOut(cookie);
    setCookie(reply, null);
    return accounts.standing(undefined, undefined);
  });
  opening('sign-in', ({ input, address }) => accounts.signIn(input, address));
  opening('token', ({ input }) => accounts.signInWithToken(input));
  opening('accept', ({ input, address }) => joining.accept(input, address));
  opening('password', ({ cookie, input, address }) => accounts.changePassword(cookie, input, address));
}
