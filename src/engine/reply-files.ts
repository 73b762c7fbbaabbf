import type { Reply } from '../sdk/message.js';
import { type Attached, MAX_FILES } from './attached.js';
import type { Flow } from './flow/shape.js';
import type { ToolStep } from './steps.js';
import { valueAt } from './template.js';
import type { Ports, Turn } from './turn-types.js';

/** It only checks that the agent may give this customer the file. `settleFiles` then adds that to the answer. */
export const SEND_FILE_TOOL = 'send_file';

interface FileConfig {
  files?: string[];
  rules: Attached[];
  flow: Flow | null;
}

/** Each list of files in an agent's config, with its path. */
export function fileLists({ files = [], rules, flow }: FileConfig): { path: string; names: string[] }[] {
  const listsOf = (path: string, holders: object[] = []) =>
    holders.flatMap((holder, index) =>
      'files' in holder && Array.isArray(holder.files)
        ? [{ path: `${path}[${index}].files`, names: holder.files }]
        : [],
    );
  return [
    { path: 'files', names: files },
    ...listsOf('rules', rules),
    ...listsOf('flow.nodes', flow?.nodes),
    ...listsOf('flow.global_nodes', flow?.global_nodes),
  ];
}

/** Whether `settleFiles` has anything to do. */
export function hasFiles({ trace }: Turn, replies: Reply[]): boolean {
  return replies.some(({ files }) => files) || trace.steps.some(isSending);
}

function isSending(step: { type: string; name?: string }): step is ToolStep {
  return step.type === 'tool' && step.name === SEND_FILE_TOOL;
}

const idOf = ({ ok, result }: ToolStep): string[] => (ok ? [String(valueAt(result, 'file'))] : []);

/**
 * A turn's replies with the files that they may have. One that came from a variable could be anything that a customer
 * typed, so it must pass the tool as a model's does. A model's files go with its words.
 */
export async function settleFiles(turn: Turn, ports: Ports, replies: Reply[]): Promise<Reply[]> {
  const { trace, agent } = turn;
  const called = trace.soFar.filter((step) => isSending(step)).flatMap(idOf);
  const words = trace.soFar.findLast((step) => step.type === 'model')?.text;
  const named = new Set(fileLists(agent.config).flatMap(({ names }) => names));

  const settled: Reply[] = [];
  for (const { files = [], ...reply } of replies) {
    const ids: string[] = [];
    for (const file of files) {
      const check = (): Promise<ToolStep> => ports.runTool({ name: SEND_FILE_TOOL, input: { file } });
      ids.push(...(named.has(file) ? [file] : idOf(await trace.step<ToolStep>('tool', check))));
    }
    settled.push(ids.length > 0 ? { ...reply, files: ids } : reply);
  }
  if (called.length === 0) return settled;

  if (settled.length === 0) settled.push({ text: '', buttons: [] });
  const carrier = settled.find(({ text }) => text === words) ?? settled[0];
  if (carrier) carrier.files = [...new Set([...(carrier.files ?? []), ...called])].slice(0, MAX_FILES);
  return settled;
}
