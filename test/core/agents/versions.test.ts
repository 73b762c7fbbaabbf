import { describe, expect, test } from 'vitest';
import { sharedWorld } from '../../support/gateway.js';

const world = sharedWorld();
const saying = (response) => ({ rules: [{ type: 'exact', pattern: 'hola', response }] });
const TRY = `mutation ($agent: ID!, $message: String!, $version: Int, $session: ID) {
  tryAgent(agent: $agent, message: $message, version: $version, sessionId: $session) {
    version outputMessage sessionId session { audience }
  }
}`;

async function newAgent(fields = saying('one')) {
  const admin = await world.root.newTenant();
  const agent = await admin.createAgent(fields);
  return {
    admin,
    agent,
    path: `/v1/agents/${agent.id}`,
    patch: (changes) => admin.rest('PATCH', `/v1/agents/${agent.id}`, changes),
    versions: async () => (await admin.rest('GET', `/api/agents-config/${agent.id}/versions`)).versions,
    answer: async () => (await admin.run(agent, 'hola')).response,
  };
}

describe('a change', () => {
  test('is a draft until it is published, and each run names the version that answered', async () => {
    const { admin, agent, path, patch, answer } = await newAgent();
    expect(await patch(saying('two'))).toMatchObject({
      current_version: 2,
      published_version: 1,
      config: saying('two'),
    });
    await answer();
    expect(await admin.rest('POST', `${path}/publish`)).toMatchObject({ published_version: 2 });
    await answer();
    await patch({ ...saying('three'), publish: true });
    await answer();

    expect(await admin.runs(agent, 'version outputMessage')).toEqual([
      { version: 1, outputMessage: 'one' },
      { version: 2, outputMessage: 'two' },
      { version: 3, outputMessage: 'three' },
    ]);
  });

  test('keeps the fields that it leaves out, on REST and GraphQL', async () => {
    const { admin, agent, patch } = await newAgent({ ...saying('one'), language: 'es', model: 'big' });
    await admin.graphql(
      `mutation { updateAgent(agent: "${agent.slug}", input: { maxSteps: 3, model: null }) { id } }`,
    );
    expect((await patch({ system_prompt: 'New' })).config).toEqual({
      ...agent.config,
      max_steps: 3,
      model: null,
      system_prompt: 'New',
    });
  });

  test('of name, slug or status applies at once, and like one that changes nothing makes no version', async () => {
    const { admin, patch } = await newAgent();
    const changed = await patch({ name: 'Renamed', slug: 'renamed', status: 'paused', ...saying('one') });
    expect(changed).toMatchObject({ name: 'Renamed', current_version: 1 });
    expect(await admin.request('POST', admin.runPath(changed), { message: 'hola' })).toMatchObject({
      status: 409,
      body: { error: { code: 'agent_inactive' } },
    });
  });

  test.for([
    [{ rules: [{ type: 'regex', pattern: '(?=a)', response: 'x' }] }, 400, 'rules[0].pattern'],
    [{ max_steps: 0 }, 400, 'max_steps'],
    [{ sistem_prompt: 'x' }, 400, 'sistem_prompt'],
    [{ provider: 'nobody' }, 400, 'provider'],
    [{ prompt_template: 'nothing' }, 400, 'prompt_template'],
    [{ slug: 'taken' }, 409, 'slug'],
  ])('that is invalid saves nothing: %j', async ([fault, status, faultPath]) => {
    const { admin, agent, path, versions } = await newAgent();
    await admin.createAgent({ name: 'Taken' });
    const changes = { name: 'Renamed', system_prompt: 'New', publish: true, ...fault };

    expect(await admin.request('PATCH', path, changes)).toMatchObject({
      status,
      body: { error: { issues: [{ path: faultPath }] } },
    });
    expect(await admin.rest('GET', path)).toEqual(agent);
    expect(await versions()).toHaveLength(1);
  });
});

describe('expected_version', () => {
  test('refuses a stale change and a stale publish', async () => {
    const { admin, agent, path, patch } = await newAgent();
    const second = await patch({ ...saying('two'), expected_version: 1 });
    const conflict = { status: 409, body: { error: { code: 'version_conflict' } } };

    expect(await admin.request('PATCH', path, { name: 'Stale', expected_version: 1 })).toMatchObject(
      conflict,
    );
    expect(await admin.request('POST', `${path}/publish`, { expected_version: 1 })).toMatchObject(conflict);
    const stale = `mutation { updateAgent(agent: "${agent.id}", input: { maxSteps: 2 }, expectedVersion: 1) { id } }`;
    expect((await admin.graphqlError(stale)).code).toBe('version_conflict');
    expect(await admin.rest('GET', path)).toEqual(second);
  });

  test('lets exactly one of a race win', async () => {
    const { admin, path } = await newAgent();
    const answers = await Promise.all(
      [...'abcdefgh'].map((text) =>
        admin.request('PATCH', path, { system_prompt: text, expected_version: 1 }),
      ),
    );
    expect(answers.map(({ status }) => status).sort()).toEqual([200, ...Array(7).fill(409)]);
    expect(await admin.rest('GET', path)).toEqual(answers.find(({ status }) => status === 200).body);
  });

  test('is not needed for racing changes of different fields to survive', async () => {
    const { admin, path, patch } = await newAgent();
    const changes = { system_prompt: 'New', max_steps: 2, language: 'es', session_ttl_minutes: 5 };
    await Promise.all(Object.entries(changes).map(([field, value]) => patch({ [field]: value })));
    expect(await admin.rest('GET', path)).toMatchObject({ current_version: 5, config: changes });
  });
});

describe('the history', () => {
  test('says who saved and who published each version, and when', async () => {
    const { admin, path, versions } = await newAgent();
    await (await admin.newKey('ADMIN')).rest('PATCH', path, saying('two'));
    const [draft] = await versions();
    await world.root.actingOn(admin).rest('POST', `${path}/publish`);

    expect(draft).toMatchObject({ published: false, published_by: null, published_at: null });
    const [second, first] = await versions();
    expect(second).toMatchObject({ version: 2, published: true, author: 'A key', published_by: 'root' });
    expect(first).toMatchObject({ version: 1, published: false, author: 'First admin key' });
    const times = [first.created_at, second.created_at, second.published_at].map(Date.parse);
    expect(times[0] < times[1] && times[1] < times[2]).toBe(true);
  });

  test('gets a published copy of an old version from a rollback, and keeps the draft', async () => {
    const { admin, agent, path, patch, versions, answer } = await newAgent();
    await patch({ ...saying('two'), publish: true });
    await patch(saying('draft'));

    const rollback = (version) => admin.request('POST', `/api/agents-config/${agent.id}/rollback/${version}`);
    expect((await rollback(1)).body).toMatchObject({
      current_version: 4,
      published_version: 4,
      config: agent.config,
    });
    expect(await answer()).toBe('one');
    expect((await versions())[0]).toMatchObject({ version: 4, restored_from: 1, published: true });
    expect(await admin.rest('GET', `${path}/versions/3`)).toMatchObject(saying('draft'));

    const refusals = await Promise.all([9, 0, 99_999_999_999, 'latest', 1.5].map(rollback));
    expect(refusals.map(({ status }) => status)).toEqual([404, 404, 404, 400, 400]);
  });

  test('keeps 50 versions, and the published one however old', async () => {
    const { admin, agent, path, patch, versions, answer } = await newAgent();
    const numbers = async () => (await versions()).map(({ version }) => version);
    const downFrom = (newest, count) => Array.from({ length: count }, (_, index) => newest - index);
    for (let version = 2; version <= 55; version++) await patch(saying(`v${version}`));

    expect(await numbers()).toEqual([...downFrom(55, 49), 1]);
    expect(await answer()).toBe('one');
    expect((await admin.request('GET', `${path}/versions/6`)).status).toBe(404);

    await admin.rest('POST', `/api/agents-config/${agent.id}/rollback/7`);
    expect(await numbers()).toEqual(downFrom(56, 50));
    expect(await answer()).toBe('v7');
  });

  test('gives the difference between any two versions, either way', async () => {
    const { admin, agent, patch } = await newAgent({ system_prompt: 'Be kind.\nOpen at 9.' });
    await patch({ max_steps: 3 });
    await patch({ system_prompt: 'Be kind.\nOpen at 10.' });
    const diff = async (from, to) =>
      (
        await admin.graphql(
          `{ versionDiff(agent: "${agent.id}", from: ${from}, to: ${to}) { field before after patch } }`,
        )
      ).versionDiff;

    expect(await diff(1, 3)).toMatchObject([
      { field: 'max_steps', before: 10, after: 3 },
      { field: 'system_prompt', patch: expect.stringContaining(' Be kind.\n-Open at 9.\n+Open at 10.\n') },
    ]);
    expect(await diff(2, 1)).toMatchObject([{ field: 'max_steps', before: 3, after: 10 }]);
    expect(await diff(2, 2)).toEqual([]);

    await patch({ system_prompt: Array.from({ length: 2000 }, (_, line) => line).join('\n') });
    expect(await diff(3, 4)).toMatchObject([{ field: 'system_prompt', patch: null }]);
  });
});

describe('a draft', () => {
  test('is tested with no model call and no run', async () => {
    const { admin, agent, patch } = await newAgent();
    await patch(saying('two'));
    const calls = world.provider.requests.length;
    const testing = (rest) => `testAgent(agent: "${agent.id}", ${rest}) { version path response }`;

    expect(
      await admin.graphql(`{
        draft: ${testing('message: "hola"')}
        old: ${testing('message: "hola", version: 1')}
        unmatched: ${testing('message: "adiós"')}
      }`),
    ).toEqual({
      draft: { version: 2, path: 'RULE', response: 'two' },
      old: { version: 1, path: 'RULE', response: 'one' },
      unmatched: { version: 2, path: 'LLM', response: null },
    });
    expect(world.provider.requests).toHaveLength(calls);
    expect(await admin.runs(agent)).toEqual([]);
  });

  test('holds a real conversation that no customer can join, even while the agent is paused', async () => {
    const { admin, agent, patch, answer } = await newAgent();
    await patch({ system_prompt: 'The draft prompt.', ...saying('two'), status: 'paused' });
    const trying = async (variables) =>
      (await admin.graphql(TRY, { agent: agent.id, ...variables })).tryAgent;

    const first = await trying({ message: 'hola' });
    expect(first).toMatchObject({ version: 2, outputMessage: 'two', session: { audience: 'TRIAL' } });
    await trying({ message: 'And then?', session: first.sessionId });
    expect(world.provider.requests.at(-1).body.messages.map(({ content }) => content)).toEqual([
      expect.stringContaining('The draft prompt.'),
      'hola',
      'two',
      expect.stringContaining('It is now'),
      'And then?',
    ]);
    expect(await trying({ message: 'hola', version: 1 })).toMatchObject({ outputMessage: 'one' });

    await patch({ status: 'active' });
    expect(await answer()).toBe('one');
    const joining = await admin.request('POST', admin.runPath(agent), {
      message: 'hola',
      session_id: first.sessionId,
    });
    expect(joining.status).toBe(404);
  });
});
