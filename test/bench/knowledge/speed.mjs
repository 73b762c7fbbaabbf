import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import { createDatabase } from '../postgres.mjs';
import { startGateway } from './gateway.mjs';
import { startPeer } from './peer.mjs';

const DOCUMENTS = 200;
const PASSAGES_EACH = 100;
const QUERIES = 200;
const DIMENSIONS = 1536;
const SYLLABLES = 'ba ce di fo gu la me ni po ru sa te vi zo bra cle tri mon pal ter'.split(' ');
const SMALL_WORDS = 'de la que el en y los del las por un para con una su'.split(' ');

function seeded(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
}

/** Made-up words with the frequencies of real ones: Zipf's law over 50,000, and four small words in ten. */
function writer(random) {
  const word = () => {
    if (random() < 0.4) return SMALL_WORDS[Math.floor(random() * SMALL_WORDS.length)];
    const rank = Math.floor(20 * 2500 ** random());
    return `${[...rank.toString(20)].map((digit) => SYLLABLES[Number.parseInt(digit, 20)]).join('')}l`;
  };
  return (words) => Array.from({ length: words }, word).join(' ');
}

/** Answers at once, so the times leave out what a real provider would add. */
async function startProvider(scope) {
  const server = createServer(async (request, response) => {
    const data = (await json(request)).input.map((text, index) => {
      const random = seeded(crc32(text));
      return {
        index,
        embedding: Array.from({ length: DIMENSIONS }, () => Math.round(random() * 2000 - 1000)),
      };
    });
    response.end(JSON.stringify({ data }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  scope.defer(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/v1`;
}

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Each query goes to Turno and then to the peer, so that both meet the same load on the machine. */
async function compare(name, turno, peer, queries) {
  const first = await timed(() => turno.search(queries[0]));
  const [ours, theirs] = [[], []];
  for (const query of queries) {
    ours.push(await timed(async () => expectFive(await turno.search(query))));
    theirs.push(await timed(async () => expectFive(await peer('any', query))));
  }
  const at = (times, share) => times.toSorted((a, b) => a - b)[Math.floor(times.length * share)];
  const figures = (times) => `median ${at(times, 0.5).toFixed(1)} ms, p95 ${at(times, 0.95).toFixed(1)} ms`;
  const ratio = (at(ours, 0.5) / at(theirs, 0.5)).toFixed(2);
  console.log(
    `${name.padEnd(30)} ${figures(ours)}; peer ${figures(theirs)}; ratio ${ratio}; first search ${first.toFixed(0)} ms`,
  );
}

function expectFive(hits) {
  if (hits.length !== 5) throw new Error(`A search found ${hits.length} passages, and not 5.`);
}

export async function measureSpeed(scope) {
  const write = writer(seeded(1));
  const texts = Array.from({ length: DOCUMENTS * PASSAGES_EACH }, () => `${write(110)}.`);
  const queries = Array.from({ length: QUERIES }, () => `¿${write(12)}?`);
  const peer = await startPeer(scope, texts);
  const baseUrl = await startProvider(scope);
  console.log(
    `\n${texts.length} passages, ${QUERIES} questions. The peer is PostgreSQL's ts_rank over any of the words.`,
  );

  for (const storage of ['PostgreSQL', 'embedded']) {
    const databaseUrl = storage === 'embedded' ? undefined : await createDatabase(scope);
    const turno = await startGateway(scope, databaseUrl);
    const status = async () =>
      (await turno.graphql('{ knowledgeStatus { passages embeddedPassages embeddingError } }'))
        .knowledgeStatus;

    for (let from = 0; from < texts.length; from += PASSAGES_EACH) {
      await turno.add({ title: write(3), content: texts.slice(from, from + PASSAGES_EACH).join('\n\n') });
    }
    if ((await status()).passages !== texts.length) throw new Error('The documents were not cut as planned.');
    await compare(`${storage}, words`, turno, peer, queries);

    await turno.graphql('mutation ($input: ProviderInput!) { createProvider(input: $input) { id } }', {
      input: { name: 'Bench', baseUrl, chatModel: 'none', embeddingModel: 'random' },
    });
    await turno.search(queries[0]);
    for (let now = await status(); now.embeddedPassages < texts.length; now = await status()) {
      if (now.embeddingError) throw new Error(now.embeddingError);
      await sleep(1000);
    }
    await compare(`${storage}, words and vectors`, turno, peer, queries);
  }
}
