import { readFileSync } from 'node:fs';
import { createDatabase } from '../postgres.mjs';
import { startGateway } from './gateway.mjs';
import { startPeer } from './peer.mjs';

const withoutAccents = (text) => text.normalize('NFD').replace(/\p{M}/gu, '');
const squeezed = (text) => text.replace(/\s/g, '');

/** How often a question of a set in SQuAD's format finds its paragraph among the first five passages. */
export async function measureRecall(scope, path) {
  const paragraphs = JSON.parse(readFileSync(path, 'utf8')).data.flatMap((article) => article.paragraphs);
  const texts = [...new Set(paragraphs.map(({ context }) => context))];
  const questions = paragraphs.flatMap(({ context, qas }) =>
    qas.map(({ question, answers }) => ({
      question,
      id: texts.indexOf(context),
      answer: answers?.[0]?.text ?? '',
    })),
  );

  const turno = await startGateway(scope, await createDatabase(scope));
  const ids = [];
  // One title for all, so that it gives nothing away.
  for (const content of texts) ids.push((await turno.add({ title: 'Texto', content })).id);
  const ask = async (query) =>
    (await turno.search(query)).map(({ content, document }) => ({ content, id: ids.indexOf(document.id) }));
  const peer = await startPeer(scope, texts);

  const subjects = {
    Turno: ask,
    'Turno, asked without accents': (query) => ask(withoutAccents(query)),
    'PostgreSQL, any word': (query) => peer('any', query),
    'PostgreSQL, any word, asked without accents': (query) => peer('any', withoutAccents(query)),
    'PostgreSQL, all words': (query) => peer('all', query),
  };
  console.log(`\n${questions.length} questions on ${texts.length} paragraphs`);
  for (const [name, search] of Object.entries(subjects)) {
    const ranks = [];
    for (const { question, id, answer } of questions) {
      // A long paragraph is several passages. Where the set gives the answer, only the one that holds it counts.
      const isRight = (hit) => hit.id === id && squeezed(hit.content).includes(squeezed(answer));
      ranks.push((await search(question)).findIndex(isRight));
    }
    const share = (count) => `${((100 * count) / ranks.length).toFixed(1)}% (${count})`;
    const first = ranks.filter((rank) => rank === 0).length;
    console.log(
      `${name.padEnd(45)} top 5: ${share(ranks.filter((rank) => rank >= 0).length)}, first: ${share(first)}`,
    );
  }
}
