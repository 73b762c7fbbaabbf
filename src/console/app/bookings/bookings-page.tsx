import type { ReactNode } from 'react';
import { gql } from '../api/graphql.js';
import { useQuery } from '../api/queries.js';
import { t } from '../state/language.js';
import { isAdmin } from '../state/login.js';
import { Opener } from '../ui/dialog.js';
import { Page, Tabs } from '../ui/layout.js';
import { Empty, Loaded } from '../ui/states.js';
import { NewBooking } from './booking-dialogs.js';
import { Calendars } from './calendars.js';
import { Diary } from './diary.js';
import { type Bookable, RESOURCES } from './resource.js';
import { ResourceDialog } from './resource-dialogs.js';

const WITH_FREE_TIMES = gql(`query WithFreeTimes {
  availableSlots(limit: 500) { resource { id name timezone } }
}`);

export function BookingsPage({ route: [tab = 'list'] }: { route: string[] }): ReactNode {
  return isAdmin() ? <ForAdmins tab={tab} /> : <ForOperators />;
}

function BookButton({ resources }: { resources: Bookable[] }): ReactNode {
  return (
    resources.length > 0 && (
      <Opener
        look="primary"
        icon="plus"
        dialog={(close) => <NewBooking resources={resources} onClose={close} />}
      >
        {t('New booking', 'Nueva reserva')}
      </Opener>
    )
  );
}

/** An operator may not list resources, and learns of them from their free times. */
function ForOperators(): ReactNode {
  const slots = useQuery(WITH_FREE_TIMES, {}).data?.availableSlots ?? [];
  const resources = [...new Map(slots.map(({ resource }) => [resource.id, resource])).values()];
  return (
    <Page title={t('Bookings', 'Reservas')} actions={<BookButton resources={resources} />}>
      <Diary resources={resources} />
    </Page>
  );
}

function ForAdmins({ tab }: { tab: string }): ReactNode {
  const query = useQuery(RESOURCES, {});
  const resources = query.data?.resources.nodes ?? [];
  return (
    <Page
      title={t('Bookings', 'Reservas')}
      about={t(
        'Appointments, and the hours in which they can be made.',
        'Las citas y los horarios en que se pueden reservar.',
      )}
      actions={
        <>
          <Opener
            look={query.data && resources.length === 0 ? 'primary' : undefined}
            icon="plus"
            dialog={(close) => <ResourceDialog onClose={close} />}
          >
            {t('New calendar', 'Nueva agenda')}
          </Opener>
          <BookButton resources={resources} />
        </>
      }
    >
      <Loaded query={query}>
        {() =>
          resources.length === 0 ? (
            <Empty icon="calendar" title={t('No calendars yet', 'Aún no hay agendas')}>
              {t(
                'Each person or room that takes bookings needs one, with its hours.',
                'Cada persona o sala que recibe reservas necesita una, con su horario.',
              )}
            </Empty>
          ) : (
            <>
              <Tabs
                base="/bookings"
                current={tab}
                tabs={{
                  list: t('Appointments', 'Citas'),
                  hours: t('Calendars and hours', 'Agendas y horarios'),
                }}
              />
              {tab === 'hours' ? <Calendars resources={resources} /> : <Diary resources={resources} />}
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
