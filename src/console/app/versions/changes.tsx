import type { ReactNode } from 'react';
import { gql, type VariablesOf } from '../api/graphql.js';
import { useQuery } from '../api/queries.js';
import { fieldNames } from '../draft/config.js';
import { t } from '../state/language.js';
import { toJsonOrText } from '../ui/form.js';
import { mapByIndex } from '../ui/layout.js';
import { Loaded } from '../ui/states.js';

const DIFF = gql(`query VersionDiff($agent: ID!, $from: Int!, $to: Int!) {
  versionDiff(agent: $agent, from: $from, to: $to) { field before after patch }
}`);

function nameOf(field: string): string {
  const names: Record<string, string> = fieldNames();
  return names[field.replace(/_(\w)/g, (_, letter) => letter.toUpperCase())] ?? field;
}

/** The lines of a unified patch, less its headers. */
function linesOf(patch: string): string[] {
  const lines = patch.trimEnd().split('\n');
  return lines
    .slice(lines.findIndex((line) => line.startsWith('@@')) + 1)
    .map((line) => (line.startsWith('@@') ? '  …' : line));
}

/** Lines of JSON, without the punctuation that only a program needs. */
function withoutJsonPunctuation(lines: string[]): string[] {
  return lines
    .filter((line) => !/^.[\s[\]{},]*$/.test(line))
    .map((line) => line.replace(/,$| [[{]$/, '').replace(/^(.\s*)"([^"]*)":/, '$1$2:'));
}

function changedLines(before: unknown, after: unknown, patch: string | null): string[] {
  if (!patch) return [`- ${toJsonOrText(before)}`, `+ ${toJsonOrText(after)}`];
  return typeof (after ?? before) === 'string' ? linesOf(patch) : withoutJsonPunctuation(linesOf(patch));
}

/** The differences between two versions of an agent, field by field. */
export function Changes(range: VariablesOf<typeof DIFF>): ReactNode {
  return (
    <Loaded query={useQuery(DIFF, range)}>
      {({ versionDiff }) =>
        versionDiff.length === 0 ? (
          <p className="muted">{t('The two versions are the same.', 'Las dos versiones son iguales.')}</p>
        ) : (
          versionDiff.map(({ field, before, after, patch }) => (
            <details key={field} open={versionDiff.length < 3}>
              <summary>
                <strong>{nameOf(field)}</strong>
              </summary>
              <pre className="diff">
                {mapByIndex(changedLines(before, after, patch), (line) => (
                  <span className={{ '+': 'good', '-': 'bad' }[line.charAt(0)]}>{line}</span>
                ))}
              </pre>
            </details>
          ))
        )
      }
    </Loaded>
  );
}
