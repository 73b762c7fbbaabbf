import { randomUUID } from 'node:crypto';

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
