import { createContext, type ReactNode, use, useEffect, useEffectEvent, useId, useState } from 'react';
import { asApiError } from '../api/client.js';
import type { Action } from '../api/queries.js';
import { problemText, type ReportedProblem } from '../words/index.js';
import { asIssues, placeName } from '../words/places.js';

export type ReportedIssue = ReportedProblem & { path: string };

/** A field on screen, or a group of them, with the path that the gateway has for its value. */
interface MountedField {
  id: string;
  path: string;
  label: string;
}

/** A form's issues, and which of its fields shows each. */
export interface FormIssues {
  issues: ReportedIssue[];
  /** The innermost field that holds the issue's value, and what is left of the issue's path below it. */
  locate(issue: ReportedIssue): { field: MountedField; rest: string } | undefined;
  setFields(change: (fields: MountedField[]) => MountedField[]): void;
  /** Forgets the issues, as when their row numbers no longer hold. */
  clear?(): void;
}

export const FormIssuesContext = createContext<FormIssues | null>(null);

/** The id of the text with the issues of the group that a field is in, if it has any. */
const GroupIssues = createContext<string | undefined>(undefined);

/** Spells a path one way: the gateway's are mostly snake_case, and those of GraphQL's own checks start with `input`. */
function canonical(path: string): string {
  return path.replace(/^input\./, '').replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

/** The value for a `FormIssuesContext`. `root` is the path of the form's values in what is saved, such as `rules[2]`. */
export function useFormIssues(issues: ReportedIssue[], root?: string): FormIssues {
  const [fields, setFields] = useState<MountedField[]>([]);
  const locate: FormIssues['locate'] = (issue) => {
    const path = canonical(issue.path);
    return fields
      .flatMap((field) => {
        const own = canonical(root ? `${root}.${field.path}` : field.path);
        const rest = path.slice(own.length);
        return path.startsWith(own) && /^([.[]|$)/.test(rest) ? [{ field, rest }] : [];
      })
      .sort((a, b) => a.rest.length - b.rest.length)[0];
  };
  return { issues, locate, setFields };
}

/** As `useFormIssues`, for the issues of an action's error. The focus moves to the first that has a field. */
export function useActionIssues({ error, reset }: Action, root?: string): FormIssues {
  const { problem, issues } = asApiError(error);
  const form = useFormIssues(issues.length > 0 ? issues : asIssues(problem), root);
  const focus = useEffectEvent(() => {
    const id = form.issues.map(form.locate).find(Boolean)?.field.id;
    const control = document.querySelector<HTMLElement>(`[aria-describedby~="${id}"]`);
    control?.closest('details')?.setAttribute('open', '');
    control?.focus();
    // The browser takes a control under a dialog's fixed foot to be in view.
    control?.scrollIntoView({ block: 'center' });
  });
  useEffect(() => {
    if (error) focus();
  }, [error]);
  return { ...form, clear: () => error && reset() };
}

/** A field's issues: the text to put below it, and the id that its control is described by while it has any. */
export function useFieldIssues(path: string | undefined, label: string): { text: ReactNode; id?: string } {
  const id = useId();
  const group = use(GroupIssues);
  const { issues = [], locate, setFields } = use(FormIssuesContext) ?? {};
  useEffect(() => {
    if (!path) return;
    setFields?.((fields) => [...fields, { id, path, label }]);
    return () => setFields?.((fields) => fields.filter((field) => field.id !== id));
  }, [setFields, id, path, label]);
  const lines = issues.flatMap((issue) => {
    const found = locate?.(issue);
    return found?.field.id === id
      ? [[placeName(found.rest), problemText(issue)].filter(Boolean).join(': ')]
      : [];
  });
  if (lines.length === 0) return { text: null, id: group };
  const text = (
    <small id={id} className="issue bad">
      {[...new Set(lines)].map((line) => line.charAt(0).toUpperCase() + line.slice(1)).join('\n')}
    </small>
  );
  return { text, id };
}

/** Shows the issues of several controls that make one value, such as a row, below them all. */
export function FieldGroup({
  path,
  label,
  children,
}: {
  path: string | undefined;
  label: string;
  children: ReactNode;
}): ReactNode {
  const { text, id } = useFieldIssues(path, label);
  return (
    <>
      <GroupIssues value={id}>{children}</GroupIssues>
      {text}
    </>
  );
}
