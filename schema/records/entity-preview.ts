import type {
  ValueChange as Change,
  ValueExample as Example,
} from '../../src/features/records/convert-records.js';
import type { EffectKind } from '../../src/features/records/field-change.js';
import { builder, enumOf } from '../builder.js';
import { Problem } from '../problem.js';
import { EntityPatch, entityArg, patchOf } from './entity.js';

const ValueChangeKind = enumOf<EffectKind>('ValueChangeKind', 'What a change of fields does to a value.', {
  dropped: 'It goes with its field. This needs dropFields.',
  cleared: 'It does not fit, and is deleted because of clearUnfit. A required field takes its default.',
  altered: 'It loses something with its new type, as 08001 becomes 8001. This needs alterValues.',
  reformatted: 'It says the same in another spelling, as 3,5 becomes 3.5.',
  renamed: 'Its option is in renamedOptions.',
  filled: "There was none, and it takes a required field's default.",
  refused: "It breaks the new field's rules, so the change would be refused.",
});

const ValueExample = builder.objectRef<Example>('ValueExample').implement({
  description: 'One value that a change touches. A long text is cut.',
  fields: (t) => ({
    record: t.exposeID('record', { description: "Its record's id." }),
    name: t.exposeString('name', { nullable: true, description: "Its record's name." }),
    before: t.expose('before', { type: 'JSON', nullable: true, description: 'As it is.' }),
    after: t.expose('after', { type: 'JSON', nullable: true, description: 'As it would be.' }),
    problem: t.expose('problem', { type: Problem, nullable: true, description: 'Why it does not fit.' }),
  }),
});

const ValueChange = builder.objectRef<Change>('ValueChange').implement({
  description: 'The values of one field that the same thing would happen to.',
  fields: (t) => ({
    field: t.exposeString('field', { description: "The field's new key, or its old one if it is dropped." }),
    kind: t.expose('kind', { type: ValueChangeKind, description: 'What happens to them.' }),
    count: t.exposeInt('count', { description: 'How many there are.' }),
    examples: t.expose('examples', { type: [ValueExample], description: 'The first five that differ.' }),
  }),
});

builder.queryField('previewEntityUpdate', (t) =>
  t.field({
    type: [ValueChange],
    description: 'What updateEntity would do to the stored values. It changes nothing.',
    args: {
      entity: t.arg(entityArg),
      input: t.arg({ type: EntityPatch, required: true, description: 'The changes.' }),
    },
    resolve: (_, { entity, input }, { use, caller }) => use.entities.preview(caller, entity, patchOf(input)),
  }),
);
