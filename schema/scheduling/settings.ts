import type * as rows from '../../src/features/scheduling/entities.js';
import type { TemplateUse } from '../../src/sdk/message.js';
import { builder, enumOf, snakeKeys } from '../builder.js';
import { Hours, HoursInput } from './hours.js';

const ABOUT = {
  cutoffMinutes:
    'How long before a booking its customer can last move or cancel it. After that, only staff can.',
  quietHours:
    "When no reminder or offer goes out, in each resource's zone. They may pass midnight. Null for none.",
  offerMinutes: 'How long a freed time is held for each who waits, up to 1,440. Null for no waiting list.',
  currency: "Of the services' prices, such as MXN.",
  wordings: "The tenant's own words for the messages that Turno starts.",
  kind: 'Which message.',
  language: 'The customers that it is for.',
  text: "Markdown, which can hold {{name}}, {{service}}, {{date}}, {{time}} and {{resource}}. Without it, Turno's own.",
  template: 'What the WhatsApp Cloud API sends in its place to a customer who has not written for 24 hours.',
  templateName: 'As it was approved.',
  templateLanguage: 'As it was approved, such as es_MX.',
  parameters: 'What fills it, in order. Each is a text with the same placeholders.',
};

const NoticeKind = enumOf<rows.NoticeKind>(
  'DiaryMessageKind',
  'A message that Turno starts about the diary.',
  {
    reminder: 'Before a booking, with the buttons Confirm, Move and Cancel.',
    offer: 'A freed time, to someone who waits, with a yes and a no.',
    moved: 'Staff moved the booking, with notify.',
    cancelled: 'Staff cancelled the booking, with notify.',
  },
);

const Language = enumOf<rows.Language>('DiaryLanguage', 'A language in which Turno writes dates.', {
  en: 'English.',
  es: 'Spanish.',
});

const WordingTemplate = builder.objectRef<TemplateUse>('WordingTemplate').implement({
  description: 'An approved template, and what fills it.',
  fields: (t) => ({
    name: t.exposeString('name', { description: ABOUT.templateName }),
    language: t.exposeString('language', { description: ABOUT.templateLanguage }),
    parameters: t.exposeStringList('parameters', { description: ABOUT.parameters }),
  }),
});

const WordingTemplateInput = builder.inputType('WordingTemplateInput', {
  description: 'An approved template, and what fills it.',
  fields: (t) => ({
    name: t.string({ required: true, description: ABOUT.templateName }),
    language: t.string({ required: true, description: ABOUT.templateLanguage }),
    parameters: t.stringList({
      description: `${ABOUT.parameters} Name, service, date, time and resource, if left out.`,
    }),
  }),
});

const Wording = builder.objectRef<rows.Wording>('Wording').implement({
  description: 'The words of one kind of message, in one language.',
  fields: (t) => ({
    kind: t.expose('kind', { type: NoticeKind, description: ABOUT.kind }),
    language: t.expose('language', { type: Language, description: ABOUT.language }),
    text: t.exposeString('text', { nullable: true, description: ABOUT.text }),
    template: t.expose('template', { type: WordingTemplate, nullable: true, description: ABOUT.template }),
  }),
});

const WordingInput = builder.inputType('WordingInput', {
  description: 'The words of one kind of message, in one language.',
  fields: (t) => ({
    kind: t.field({ type: NoticeKind, required: true, description: ABOUT.kind }),
    language: t.field({ type: Language, required: true, description: ABOUT.language }),
    text: t.string({ description: ABOUT.text }),
    template: t.field({ type: WordingTemplateInput, description: ABOUT.template }),
  }),
});

const DiarySettings = builder.objectRef<rows.DiarySettings>('DiarySettings').implement({
  description: "What holds for all of a tenant's resources.",
  fields: (t) => ({
    cutoffMinutes: t.exposeInt('cutoffMinutes', { description: ABOUT.cutoffMinutes }),
    quietHours: t.expose('quietHours', { type: Hours, nullable: true, description: ABOUT.quietHours }),
    offerMinutes: t.exposeInt('offerMinutes', { nullable: true, description: ABOUT.offerMinutes }),
    currency: t.exposeString('currency', { nullable: true, description: ABOUT.currency }),
    wordings: t.field({ type: [Wording], description: ABOUT.wordings, resolve: ({ wordings }) => wordings }),
  }),
});

const DiarySettingsPatch = builder.inputType('DiarySettingsPatch', {
  description: "Changes to the diary's settings. What is left out stays.",
  fields: (t) => ({
    cutoffMinutes: t.int({ description: ABOUT.cutoffMinutes }),
    quietHours: t.field({ type: HoursInput, description: ABOUT.quietHours }),
    offerMinutes: t.int({ description: ABOUT.offerMinutes }),
    currency: t.string({ description: ABOUT.currency }),
    wordings: t.field({ type: [WordingInput], description: `${ABOUT.wordings} It replaces them all.` }),
  }),
});

builder.queryField('diarySettings', (t) =>
  t.field({
    type: DiarySettings,
    description: 'The cut-off, quiet hours, waiting list and wording of the diary.',
    resolve: (_, _args, { use, caller }) => use.diarySettings.get(caller),
  }),
);

builder.mutationField('updateDiarySettings', (t) =>
  t.field({
    type: DiarySettings,
    description: "Changes the diary's settings. Reminders still to come follow the quiet hours.",
    args: { input: t.arg({ type: DiarySettingsPatch, required: true, description: 'The changes.' }) },
    resolve: (_, { input }, { use, caller }) => use.diarySettings.update(caller, snakeKeys(input)),
  }),
);
