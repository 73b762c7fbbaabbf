/** Stores a file under `path`, and gives its id. */
export async function upload(client, { name, bytes }, path = `/api/tenants/${client.tenant}`) {
  const headers = { 'content-type': 'application/octet-stream' };
  return (await client.rest('POST', `${path}/files?${new URLSearchParams({ name })}`, bytes, headers)).id;
}

/** What a file's link gives, from the test's own gateway whichever public address the link has. */
export async function bytesAt({ gateway }, link: string) {
  const { pathname, search } = new URL(link, gateway.url);
  return Buffer.from(await (await fetch(gateway.url + pathname + search)).arrayBuffer());
}

/** The bytes of each file and each location of replies that link to their files. */
export function attachedTo(world, replies) {
  return Promise.all(
    replies.flatMap(({ files = [], location }) => [
      ...files.map(({ url, path }) => bytesAt(world, url ?? path)),
      ...(location ? [location] : []),
    ]),
  );
}
