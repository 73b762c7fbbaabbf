import type { PromptTemplate as TemplateRow } from '../src/core/agents/entities.js';
import { fieldsOf } from '../src/engine/template.js';
import { builder } from './builder.js';
import { connectionOf, pageArgs } from './connection.js';

const ABOUT = {
  name: 'What it is called.',
  slug: 'How agents name it.',
  prompt: 'Its text, with {{field}} placeholders.',
};

const PromptTemplate = builder.objectRef<TemplateRow>('PromptTemplate').implement({
  description: 'A prompt that agents share.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'It never changes.' }),
    slug: t.exposeString('slug', { description: ABOUT.slug }),
    name: t.exposeString('name', { description: ABOUT.name }),
    prompt: t.exposeString('prompt', { description: ABOUT.prompt }),
    fields: t.stringList({
      description: 'The fields that it needs.',
      resolve: ({ prompt }) => fieldsOf(prompt),
    }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was created.' }),
    updatedAt: t.expose('updatedAt', { type: 'DateTime', description: 'When it was last changed.' }),
  }),
});

const PromptTemplateConnection = connectionOf(PromptTemplate);

const PromptTemplateInput = builder.inputType('PromptTemplateInput', {
  description: 'A new prompt template.',
  fields: (t) => ({
    name: t.string({ required: true, description: ABOUT.name }),
    slug: t.string({ description: `${ABOUT.slug} Made from the name if left out.` }),
    prompt: t.string({ required: true, description: ABOUT.prompt }),
  }),
});

const PromptTemplatePatch = builder.inputType('PromptTemplatePatch', {
  description: 'Changes to a prompt template. What is left out stays.',
  fields: (t) => ({
    name: t.string({ description: ABOUT.name }),
    prompt: t.string({ description: ABOUT.prompt }),
  }),
});

const templateArg = { type: 'ID', required: true, description: "The template's id or slug." } as const;

builder.queryFields((t) => ({
  promptTemplate: t.field({
    type: PromptTemplate,
    nullable: true,
    description: 'One prompt template.',
    args: { template: t.arg(templateArg) },
    resolve: (_, { template }, { use, caller }) => use.promptTemplates.get(caller, template),
  }),
  promptTemplates: t.field({
    type: PromptTemplateConnection,
    description: "The tenant's prompt templates.",
    args: pageArgs,
    resolve: (_, page, { use, caller }) => use.promptTemplates.list(caller, page),
  }),
  renderPromptTemplate: t.string({
    description:
      'Fills a template. A value that holds {{…}} stays text, and a missing field is an error that names it.',
    args: {
      template: t.arg(templateArg),
      values: t.arg({ type: 'JSON', description: 'An object with a value for each field.' }),
    },
    // A JSON scalar has no type, and the use case checks it.
    resolve: (_, { template, values }, { use, caller }) =>
      use.promptTemplates.render(caller, template, { values: values as Record<string, unknown> }),
  }),
}));

builder.mutationFields((t) => ({
  createPromptTemplate: t.field({
    type: PromptTemplate,
    description: 'Creates a prompt template.',
    args: { input: t.arg({ type: PromptTemplateInput, required: true, description: 'The template.' }) },
    resolve: (_, { input }, { use, caller }) => use.promptTemplates.create(caller, input),
  }),
  updatePromptTemplate: t.field({
    type: PromptTemplate,
    description:
      'Changes a template. An agent takes up the new text when it is next saved with promptTemplate.',
    args: {
      template: t.arg(templateArg),
      input: t.arg({ type: PromptTemplatePatch, required: true, description: 'The changes.' }),
    },
    resolve: (_, { template, input }, { use, caller }) => use.promptTemplates.update(caller, template, input),
  }),
  deletePromptTemplate: t.id({
    description: 'Deletes a template that no draft or published version names, and returns its id.',
    args: { template: t.arg(templateArg) },
    resolve: async (_, { template }, { use, caller }) =>
      (await use.promptTemplates.delete(caller, template)).id,
  }),
}));
