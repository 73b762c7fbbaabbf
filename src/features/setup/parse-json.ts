import { type Problem, problem } from '../../sdk/problem.js';
import { MAX_JSON_DEPTH } from '../../sdk/storable.js';

/**
 * Parses a file that a person may have edited, or says where it is wrong. `JSON.parse` alone often gives no place, and
 * keeps the last of two equal keys without a word.
 */
export async function parseJson(text: string): Promise<{ value: unknown } | { fault: Problem }> {
  const { visit } = await import('jsonc-parser');
  const open: Set<string>[] = [];
  let fault: Problem | undefined;
  const stop = (found: Problem): never => {
    fault = found;
    throw found;
  };
  const enter = (): void => {
    if (open.push(new Set()) >= MAX_JSON_DEPTH)
      stop(
        problem('setup_too_deep', 'is nested more than {maximum} levels deep', { maximum: MAX_JSON_DEPTH }),
      );
  };
  const leave = (): void => void open.pop();
  try {
    visit(
      text,
      {
        onObjectBegin: enter,
        onArrayBegin: enter,
        onObjectEnd: leave,
        onArrayEnd: leave,
        onObjectProperty(key, _offset, _length, line) {
          if (open.at(-1)?.has(key))
            stop(
              problem('setup_key_twice', 'has "{key}" twice, again at line {line}', { key, line: line + 1 }),
            );
          open.at(-1)?.add(key);
        },
        onError: (_code, _offset, _length, line, column) =>
          stop(
            problem(
              'setup_bad_json',
              'is not valid JSON at line {line}, column {column}; JSON has straight double quotes, no comments, and no comma before ] or }',
              { line: line + 1, column: column + 1 },
            ),
          ),
      },
      { disallowComments: true },
    );
  } catch (error) {
    if (fault) return { fault };
    throw error;
  }
  return { value: JSON.parse(text) };
}
