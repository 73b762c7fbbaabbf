// Each trial takes a client, and measures a few requests at the limits of docs/limits.md.
import { LARGEST_WORKBOOKS, REFUSED_WORKBOOKS } from './workbooks.mjs';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const fresh = (prefix) => `${prefix}${Date.now()}`;

let seed = 1;
function words(length, choices = ['a', 'bc', 'de', 'fga', 'h']) {
  let text = '';
  while (text.length < length) {
    seed = (seed * 48271) % 2147483647;
    text += `${choices[seed % choices.length]} `;
  }
  return text.slice(0, length);
}

const regexRules = (count, make) =>
  times(count, (n) => ({ type: 'regex', pattern: make(n), response: 'Yes' }));

async function agent({ rest, measure }, name, config) {
  const slug = fresh('a');
  const body = { name: slug, slug, fallback_mode: 'message', ...config };
  await measure(`saving ${name}`, () => rest('POST', 'agents-config', body));
  return { slug, say: (message, ref) => rest('POST', `agents/${slug}/run`, { message, external_ref: ref }) };
}

async function entity({ graphql }, fields) {
  const name = fresh('e');
  await graphql('mutation ($input: EntityInput!) { defineEntity(input: $input) { id } }', {
    input: { name, access: 'SHARED', fields },
  });
  return name;
}

async function table(client, label, fields, rows) {
  const { rest, graphql, measure } = client;
  const name = await entity(client, fields);
  const file = [fields.map(({ key }) => key), ...rows].join('\n');
  await measure(`importing ${label}`, () => rest('POST', `entities/${name}/import`, file, 'text/csv'));
  await measure('  a page of it', () =>
    graphql(`{ records(entity: "${name}", first: 100) { nodes { data } } }`),
  );
  await measure('  exporting it', () => rest('GET', `entities/${name}/export`));
  const change =
    'mutation ($name: ID!, $input: EntityPatch!) { updateEntity(entity: $name, input: $input) { id } }';
  const input = { fields: fields.slice(1), dropFields: [fields[0].key] };
  await measure('  dropping a field', () => graphql(change, { name, input }));
}

/** Their columns are no fields of a contact, so an import that reads one whole stops at its header. */
async function readEach({ rest, measure }, workbooks) {
  for (const [label, make] of Object.entries(workbooks)) {
    const file = await make();
    await measure(label, () => rest('POST', 'contacts/import', file));
    await measure('  as a document', () =>
      rest('POST', 'documents?title=T&format=xlsx', file, 'application/octet-stream'),
    );
  }
}

const textFields = (count) => times(count, (n) => ({ key: `c${n}`, type: 'TEXT' }));

export const TRIALS = {
  async 'rules: 15'(client) {
    const { say } = await agent(client, '15 large regexes', {
      rules: regexRules(15, () => '\\b.{1,900}\\d{3}\\b'),
    });
    await client.measure('  the longest message', () => say(words(16_000)));
  },
  async 'rules: 150'(client) {
    const rules = regexRules(150, (n) => `\\b(cita|turno|x${n})\\b.{0,100}\\d{4}\\b`);
    const { say } = await agent(client, '150 regexes', { rules });
    const long = () => words(16_000, ['cita', 'turno', 'a', 'de']);
    await client.measure('  the longest message', () => say(long()));
    await client.measure('  10 at once', async () => (await Promise.all(times(10, () => say(long()))))[0]);
  },
  async 'agent: regexes'(client) {
    const { say } = await agent(client, '500 large regexes', {
      rules: regexRules(500, (n) => `^\\pL{1,900}${n}$`),
    });
    await client.measure('  its first turn', () => say('hola'));
    await agent(client, 'a regex of 160 wide ranges', {
      rules: regexRules(1, () => '[B-\u{1e900}]'.repeat(160)),
    });
  },
  async 'agent: patterns'(client) {
    const rules = (mark) =>
      times(500, (n) => ({
        type: 'contains',
        pattern: times(100, (m) => `añ${mark}${n}x${m}`),
        response: 'Yes',
      }));
    const { slug, say } = await agent(client, '50,000 patterns', { rules: rules('a') });
    await client.measure('  its first turn', () => say(words(16_000)));
    const dryRun = `query ($text: String!) { testAgent(agent: "${slug}", message: $text) { rules { reason } } }`;
    await client.measure('  a dry run', () => client.graphql(dryRun, { text: words(16_000) }));
    await client.measure('  changing it', () => client.change(slug, { rules: rules('b') }));
    await client.measure('  its diff', () =>
      client.graphql(`{ versionDiff(agent: "${slug}", from: 1, to: 2) { patch } }`),
    );
    await client.measure('  16,000 accents on a letter', () =>
      say(`a${'\u0301'.repeat(8000)}${'\u0316'.repeat(8000)}`),
    );
  },
  async intents(client) {
    // Words that seldom repeat are the slowest to learn.
    const vocabulary = times(50_000, () => words(12, [...'abdefgijlmnoprstu']).replaceAll(' ', ''));
    for (const [count, length] of [
      [200, 25],
      [5, 1000],
    ]) {
      const intents = times(200, (n) => ({
        name: `i${n}`,
        examples: times(count, () => words(length, vocabulary)),
      }));
      await agent(client, `200 intents of ${count} examples of ${length} characters`, { intents });
    }
  },
  async flow(client) {
    const flow = (mark) => ({
      entry_node_id: 'n0',
      nodes: times(200, (n) => ({
        id: `n${n}`,
        type: 'say',
        text: '{{reply}} '.repeat(200),
        edges: times(50, (m) => ({
          to: `n${(n + m + 1) % 200}`,
          condition: {
            type: 'variable',
            name: 'reply',
            operator: 'contains',
            value: m < 49 ? `${mark}${m}` : 'a',
          },
        })),
      })),
    });
    const { slug, say } = await agent(client, '200 nodes of 50 edges', { flow: flow('x') });
    await client.measure('  a turn', () => say(words(16_000, ['á', 'bc'])));
    const check = `query ($flow: JSON!) { checkFlow(agent: "${slug}", flow: $flow) { mermaid } }`;
    await client.measure('  checking it', () => client.graphql(check, { flow: flow('y') }));
    await client.measure('  changing it', () => client.change(slug, { flow: flow('y') }));
    await client.measure('  its diff', () =>
      client.graphql(`{ versionDiff(agent: "${slug}", from: 1, to: 2) { patch } }`),
    );
  },
  async graphql({ graphql, measure }) {
    await measure('498 equal fields', () => graphql(`{ ${'agents(first: 1) { totalCount } '.repeat(249)} }`));
    const list = `[${'1 '.repeat(100)}]`;
    await measure('fields with long arguments', () =>
      graphql(`{ ${`checkFlow(agent: "a", flow: ${list}) { mermaid } `.repeat(249)} }`),
    );
    await measure('2 MB of variables', () =>
      graphql('query ($x: JSON!) { checkFlow(agent: "a", flow: $x) { mermaid } }', {
        x: times(600_000, () => ({})),
      }),
    );
  },
  async knowledge({ graphql, measure }) {
    const vocabulary = times(300, (n) => `w${n}`);
    const add = 'mutation ($input: DocumentInput!) { addDocument(input: $input) { id } }';
    for (const n of [1, 2, 3]) {
      const text = times(16_000, (m) => `# h${m}\n${words(105, vocabulary)}`).join('\n');
      await measure(`document ${n}, of 16,000 passages`, () =>
        graphql(add, { input: { title: fresh('d'), content: text } }),
      );
    }
    const search = 'query ($query: String!) { searchKnowledge(query: $query) { score } }';
    for (const name of ['the first search', 'the next'])
      await measure(`  ${name}`, () => graphql(search, { query: vocabulary.join(' ') }));
  },
  'csv: long': (client) =>
    table(
      client,
      '190 rows of 95,000 characters',
      textFields(5),
      times(190, () => times(5, () => words(19_000, ['añoabcdefghijklmnopqrs', 'b']))),
    ),
  async 'xlsx: import'({ rest, measure }) {
    const [make] = Object.values(LARGEST_WORKBOOKS);
    const [file, name] = [await make(), fresh('e')];
    await measure('a new entity from 1,000,000 cells', () =>
      rest('POST', `entities/import?name=${name}&access=shared`, file),
    );
    await measure('  exporting it as a workbook', async () =>
      (await rest('GET', `entities/${name}/export?format=xlsx`)).slice(0, 3),
    );
  },
  'xlsx: largest': (client) => readEach(client, LARGEST_WORKBOOKS),
  'xlsx: refused': (client) => readEach(client, REFUSED_WORKBOOKS),
  'csv: wide': (client) =>
    table(
      client,
      '49,999 rows of 100 columns',
      textFields(100),
      times(49_999, (n) => times(100, (m) => 100 + ((n + m) % 900))),
    ),
};
