import type { TemplateSummary } from './presets.js';

export type TemplateJson = Omit<TemplateSummary, 'ruleCount'> & { rule_count: number };

/** An agent template, or a preset with its `entities`, as a row of a list. */
export function templateJson({ ruleCount, ...rest }: TemplateSummary): TemplateJson {
  return { ...rest, rule_count: ruleCount };
}
