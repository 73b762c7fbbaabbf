import { type ReactNode, useState } from 'react';
import { gql } from '../api/graphql.js';
import { mutate, useAction, useQuery } from '../api/queries.js';
import { t } from '../state/language.js';
import { Button } from '../ui/button.js';
import { ConnectionTest, TEST_RESULT } from '../ui/connection-test.js';
import { DeleteButton, DialogButton, EditButton } from '../ui/dialog.js';
import { moveItem } from '../ui/form.js';
import { Card, Chips, Page } from '../ui/layout.js';
import { Empty, ErrorNotice, Loaded } from '../ui/states.js';
import { PROVIDERS, ProviderDialog } from './provider-dialog.js';

const TEST = gql(
  `mutation TestProvider($id: ID!) {
  test: testProvider(provider: $id) { ...TestResult }
}`,
  [TEST_RESULT],
);
const ORDER = gql(`mutation OrderProviders($ids: [ID!]!) { orderProviders(providers: $ids) { id } }`);
const DELETE = gql(`mutation DeleteProvider($id: ID!) { deleteProvider(provider: $id) }`);

export function ProvidersPage(): ReactNode {
  const query = useQuery(PROVIDERS, {});
  const action = useAction();
  // A test's result is forgotten when its provider changes. A new key shows in no field, so saves count too.
  const [saves, setSaves] = useState(0);
  return (
    <Page
      title={t('Model providers', 'Proveedores de modelos')}
      about={t(
        'They are asked in this order. If one fails, the next answers.',
        'Se consultan en este orden. Si uno falla, responde el siguiente.',
      )}
      actions={
        <DialogButton look="primary" icon="plus" dialog={<ProviderDialog />}>
          {t('Add a provider', 'Añadir proveedor')}
        </DialogButton>
      }
    >
      <ErrorNotice error={action.error} />
      <Loaded query={query}>
        {({ providers }) =>
          providers.length === 0 ? (
            <Empty icon="spark" title={t('No providers of your own', 'No tienes proveedores propios')}>
              {t(
                "Rules, menus and bookings work without a model. Open conversation needs a provider, yours or the server's.",
                'Las reglas, los menús y las reservas funcionan sin modelo. La conversación libre necesita un proveedor, tuyo o del servidor.',
              )}
            </Empty>
          ) : (
            providers.map((provider, index) => (
              <Card
                key={provider.id}
                title={`${index + 1}. ${provider.name}`}
                about={provider.baseUrl}
                actions={
                  <>
                    {index > 0 && (
                      <Button
                        icon="up"
                        label={t('Move up', 'Subir')}
                        onClick={() =>
                          action.mutate(() =>
                            mutate(ORDER, { ids: moveItem(providers, index, index - 1).map(({ id }) => id) }),
                          )
                        }
                      />
                    )}
                    <EditButton
                      dialog={<ProviderDialog provider={provider} onSaved={() => setSaves(saves + 1)} />}
                    />
                    <DeleteButton
                      name={provider.name}
                      onConfirm={() => mutate(DELETE, { id: provider.id })}
                    />
                  </>
                }
              >
                <Chips
                  items={[provider.chatModel, provider.embeddingModel, provider.transcriptionModel].filter(
                    (model) => model !== null,
                  )}
                />
                <ConnectionTest
                  key={JSON.stringify([provider, saves])}
                  run={() => mutate(TEST, { id: provider.id })}
                />
              </Card>
            ))
          )
        }
      </Loaded>
    </Page>
  );
}
