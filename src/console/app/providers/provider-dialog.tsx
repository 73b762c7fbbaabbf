import type { ReactNode } from 'react';
import { gql, type ResultOf } from '../api/graphql.js';
import { mutate } from '../api/queries.js';
import { t } from '../state/language.js';
import { FormDialog } from '../ui/dialog.js';
import { TextField } from '../ui/fields.js';
import { useForm } from '../ui/form.js';

export const PROVIDERS = gql(`query Providers {
  providers { id name baseUrl chatModel embeddingModel transcriptionModel hasKey }
}`);
type Provider = ResultOf<typeof PROVIDERS>['providers'][number];

const CREATE = gql(`mutation CreateProvider($input: ProviderInput!) {
  createProvider(input: $input) { id }
}`);
const UPDATE = gql(`mutation UpdateProvider($id: ID!, $input: ProviderPatch!) {
  updateProvider(provider: $id, input: $input) { id }
}`);

const BLANK: Provider = {
  id: '',
  name: '',
  baseUrl: 'https://api.openai.com/v1',
  chatModel: '',
  embeddingModel: null,
  transcriptionModel: null,
  hasKey: false,
};

export function ProviderDialog({
  provider = BLANK,
  onSaved,
}: {
  provider?: Provider;
  onSaved?: () => void;
}): ReactNode {
  const [{ id, hasKey, ...values }, bind] = useForm({ ...provider, apiKey: '' });
  const input = {
    ...values,
    apiKey: values.apiKey || undefined,
    embeddingModel: values.embeddingModel || null,
    transcriptionModel: values.transcriptionModel || null,
  };
  return (
    <FormDialog
      title={provider.name || t('Add a provider', 'Añadir proveedor')}
      onSubmit={() => (id ? mutate(UPDATE, { id, input }).then(onSaved) : mutate(CREATE, { input }))}
    >
      <TextField label={t('Name', 'Nombre')} required {...bind('name')} />
      <TextField
        type="url"
        label={t('Address', 'Dirección')}
        required
        hint={t('Any service that is compatible with OpenAI.', 'Cualquier servicio compatible con OpenAI.')}
        {...bind('baseUrl')}
      />
      <TextField
        type="password"
        label={t('API key', 'Clave de API')}
        hint={
          hasKey
            ? t('Leave it blank to keep the saved one.', 'Déjala en blanco para conservar la guardada.')
            : undefined
        }
        {...bind('apiKey')}
      />
      <TextField
        label={t('Model for conversations', 'Modelo para conversar')}
        required
        {...bind('chatModel')}
      />
      <TextField
        label={t('Model for search by meaning (optional)', 'Modelo para buscar por significado (opcional)')}
        {...bind('embeddingModel')}
      />
      <TextField
        label={t('Model for voice notes (optional)', 'Modelo para notas de voz (opcional)')}
        {...bind('transcriptionModel')}
      />
    </FormDialog>
  );
}
