import { randomUUID } from 'node:crypto';
import { Client, unique } from './client.js';

/** Puts a person in a client's tenant, for tests that need a team and not its invitations. They cannot sign in. */
export async function addMember(gateway, client, name: string, role = 'operator') {
  const [id, { tenant }] = [randomUUID(), await client.graphql('{ tenant { id } }')];
  const email = `${id}@example.com`;
  await gateway.sql(
    `with made as (insert into users (id, email, name, password_hash, created_at) values ($1, $2, $3, '', now()))
     insert into members (id, tenant_id, user_id, role, created_at) values ($1, $4, $1, $5, now())`,
    [id, email, name, tenant.id, role],
  );
  return { id, email, name };
}

export const PASSWORD = 'una contraseña larga';

/** Calls the gateway as the console does, with the cookie that it was last given. */
export class Person extends Client {
  constructor(
    target,
    readonly email = `${unique('person')}@example.com`,
    public password = PASSWORD,
  ) {
    super(target, null, 'default', { 'x-turno-console': '1' });
  }

  async auth(route: string, input = {}, headers = {}) {
    const response = await this.request('POST', `/auth/${route}`, input, headers);
    const cookie = response.headers.get('set-cookie');
    if (cookie) this.headers.cookie = cookie.split(';')[0];
    return { ...response, problem: response.body.error?.problem.code };
  }

  signIn(password = this.password) {
    return this.auth('sign-in', { email: this.email, password });
  }

  accept(link: string, fields = {}) {
    return this.auth('accept', {
      token: link.split('#')[1],
      name: 'Front desk',
      password: this.password,
      ...fields,
    });
  }

  /** The link of an invitation to an admin's tenant. */
  async invitedBy(admin, role = 'OPERATOR'): Promise<string> {
    const query =
      'mutation ($email: String!, $role: MemberRole!) { inviteMember(email: $email, role: $role) { url } }';
    return (await admin.graphql(query, { email: this.email, role })).inviteMember.url;
  }
}

/** A new person who has joined an admin's tenant, and is signed in. */
export async function joined(admin, role = 'OPERATOR', name = 'Front desk'): Promise<Person> {
  const person = new Person(admin.target);
  const { status, body } = await person.accept(await person.invitedBy(admin, role), { name });
  if (status !== 200) throw new Error(JSON.stringify(body));
  return person;
}
