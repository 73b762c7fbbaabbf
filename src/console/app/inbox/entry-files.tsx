import type { ReactNode } from 'react';
import { gql, type ResultOf } from '../api/graphql.js';
import { problemText } from '../words/index.js';

export const ENTRY_FILE = gql(`fragment EntryFile on File { id name url problem { code params message } }`);

/** A message's files as links, each with the reason why it is missing or has no transcript. */
export function EntryFiles({ files }: { files: ResultOf<typeof ENTRY_FILE>[] }): ReactNode {
  return files.map(({ id, name, url, problem }) => (
    <small key={id}>
      {url ? (
        <a href={url} target="_blank" rel="noreferrer">
          {name}
        </a>
      ) : (
        name
      )}
      {problem && ` · ${problemText(problem)}`}
    </small>
  ));
}
