import { readFileSync } from 'node:fs';
import { createDatabase } from '../postgres.mjs';
import { startGateway } from './gateway.mjs';
import { startPeer } from './peer.mjs';

const withoutAccents = (text) => text.normalize('NFD').replace(/\p{M}/gu, '');
const squeezed = (text) => text.replace(/\s/g, '');

/** How often a question of a set in SQuAD's format finds its paragraph first, and among the first five passages. */
export async function measureRecall(scope, path) {
  const paragraphs = JSON.parse(readFileSync(path, 'utf8')).data.flatMap((article, at) =>
    article.paragraphs.map((paragraph) => ({ ...paragraph, half: at % 2 })),
  );
  const texts = [...new Set(paragraphs.map(({ context }) => context))];
  const questions = paragraphs.flatMap(({ context, qas, half }) =>
    qas.map(({ question, answers }) => ({
      question,
      half,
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
    for (const { question, id, answer, half } of questions) {
      const hits = await search(question);
      // A long paragraph is several passages, and only one of them holds the answer.
      const holdsAnswer = (hit) => hit.id === id && squeezed(hit.content).includes(squeezed(answer));
      ranks.push({
        half,
        paragraph: hits.findIndex((hit) => hit.id === id),
        answer: hits.findIndex(holdsAnswer),
      });
    }
    const shares = (some, key) => {
      const share = (count) => `${((100 * count) / some.length).toFixed(1)}% (${count} of ${some.length})`;
      const within = (places) => share(some.filter((rank) => rank[key] >= 0 && rank[key] < places).length);
      return `first: ${within(1)}, top 5: ${within(5)}`;
    };
    // The search's weights were chosen on the first, third, fifth… articles.
    const unseen = ranks.filter(({ half }) => half === 1);
    console.log(`${name}
  the paragraph                 ${shares(ranks, 'paragraph')}
  the same, every 2nd article   ${shares(unseen, 'paragraph')}
  the passage with the answer   ${shares(ranks, 'answer')}`);
  }
}
