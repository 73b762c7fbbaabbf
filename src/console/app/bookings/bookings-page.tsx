import type { ReactNode } from 'react';
import { gql } from '../api/graphql.js';
import { useQuery } from '../api/queries.js';
import { t } from '../state/language.js';
import { isAdmin } from '../state/login.js';
import { DialogButton } from '../ui/dialog.js';
import { Page, Tabs } from '../ui/layout.js';
import { Empty, Loaded } from '../ui/states.js';
import { NewBooking } from './booking-dialogs.js';
import { BookingList } from './booking-list.js';
import { RESOURCES, type ResourceOption } from './resource.js';
import { ResourceDialog } from './resource-dialogs.js';
import { ResourceList } from './resource-list.js';

const WITH_FREE_TIMES = gql(`query WithFreeTimes {
  availableSlots(limit: 500) { resource { id name timezone } }
}`);

export function BookingsPage({ route: [tab = 'list'] }: { route: string[] }): ReactNode {
  return isAdmin() ? <AdminBookings tab={tab} /> : <OperatorBookings />;
}

function BookButton({ resources }: { resources: ResourceOption[] }): ReactNode {
  return (
    resources.length > 0 && (
      <DialogButton look="primary" icon="plus" dialog={<NewBooking resources={resources} />}>
        {t('New booking', 'Nueva reserva')}
      </DialogButton>
    )
  );
}

/** The page for operators. They may not list resources, so these are taken from the free times. */
function OperatorBookings(): ReactNode {
  const slots = useQuery(WITH_FREE_TIMES, {}).data?.availableSlots ?? [];
  const resources = [...new Map(slots.map(({ resource }) => [resource.id, resource])).values()];
  return (
    <Page title={t('Bookings', 'Reservas')} actions={<BookButton resources={resources} />}>
      <BookingList resources={resources} />
    </Page>
  );
}

function AdminBookings({ tab }: { tab: string }): ReactNode {
  const query = useQuery(RESOURCES, {});
  const resources = query.data?.resources.nodes ?? [];
  return (
    <Page
      title={t('Bookings', 'Reservas')}
      about={t(
        'Bookings, and the hours in which they can be made.',
        'Las reservas y los horarios en que se pueden hacer.',
      )}
      actions={
        <>
          <DialogButton
            look={query.data && resources.length === 0 ? 'primary' : undefined}
            icon="plus"
            dialog={<ResourceDialog />}
          >
            {t('New resource', 'Nuevo recurso')}
          </DialogButton>
          <BookButton resources={resources} />
        </>
      }
    >
      <Loaded query={query}>
        {() =>
          resources.length === 0 ? (
            <Empty icon="calendar" title={t('No resources yet', 'Aún no hay recursos')}>
              {t(
                'A resource is a person or a room that takes bookings in its hours.',
                'Un recurso es una persona o sala que recibe reservas en su horario.',
              )}
            </Empty>
          ) : (
            <>
              <Tabs
                base="/bookings"
                current={tab}
                tabs={{
                  list: t('Bookings', 'Reservas'),
                  hours: t('Resources and hours', 'Recursos y horarios'),
                }}
              />
              {tab === 'hours' ? (
                <ResourceList resources={resources} />
              ) : (
                <BookingList resources={resources} />
              )}
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
